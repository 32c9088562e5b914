/* What the user asks of the compiler. */
#ifndef CLPROBE_SOURCE_COMPILE_OPTIONS_H
#define CLPROBE_SOURCE_COMPILE_OPTIONS_H

#include "opencl/build_options.h"

struct compile_options {
    /* "DNAME=VALUE" and "UNAME", in the order given. */
    struct list macros;
    struct list include_directories;
    /* Of -include. */
    struct list forced_headers;
    /* Where the application is taken to run, with its slash; NULL for the working directory. */
    char *directory;
    /* -cl-*, -w, -Werror, -g and the strings of --options, in the order given. */
    struct list flags;
    /* "PLATFORM=STRING": flags for the platforms that have that in their name or their driver's. */
    struct list platform_flags;
    bool verbatim;
    bool link;
};

/* The kind is 'D' or 'U'. Refuses what cc refuses. */
bool compile_options_add_macro(struct compile_options *options, char kind, const char *argument,
                               struct text *error);
/* Adds the #define or #undef line that stands for one of the macros. */
void macro_as_directive(struct text *text, const char *macro);
/* Adds each macro to the option string or, where no spelling suits all drivers, to a prelude. */
void compile_options_place_macros(const struct compile_options *options, struct text *string,
                                  struct text *prelude);
/* The macros, directories and -include files as an application would write them. */
void compile_options_spell(const struct compile_options *options, struct text *string);
/* The flags as a driver reads them. */
struct build_options compile_options_parse_flags(const struct compile_options *options);
/* The directories that -I names inside the flags. */
void compile_options_flag_directories(const struct compile_options *options,
                                      struct list *directories);
/* Adds copies of the other's options after those that are there. */
void compile_options_extend(struct compile_options *options, const struct compile_options *other);
void compile_options_free(struct compile_options *options);

#endif
