/* What the user asks of the compiler. */
#ifndef CLPROBE_SOURCE_MANIFEST_COMPILE_OPTIONS_H
#define CLPROBE_SOURCE_MANIFEST_COMPILE_OPTIONS_H

#include "opencl/build_options.h"

/* A link on the way to the program. Its inputs are the latest parts and libraries. */
struct library {
    size_t input_count;
    char *options;
};

/* The options of one program, or of one of its parts. */
struct compile_options {
    /* An application's own string, which the driver gets first and as it is; or NULL. */
    char *exact;
    /* If there are any, other platforms get only those of its options that OpenCL defines. */
    struct list exact_platforms;
    /* "DNAME=VALUE" and "UNAME", in the order given. */
    struct list macros;
    struct list include_directories;
    /* The files of -include. */
    struct list forced_headers;
    /* Where the application is taken to run, with its slash; NULL for the working directory. */
    char *directory;
    /* -cl-*, -w, -Werror, -g and the strings of --options, in the order given. */
    struct list flags;
    /* "PLATFORM=STRING": flags for the platforms that have that in their name or their driver's. */
    struct list platform_flags;
    /* Its files are the embedded headers of clCompileProgram; or NULL. */
    char *embedded_directory;
    struct list link_flags;
    bool verbatim;
    bool link;
    bool compile_only;

    /* None, or one for each file. A part's options come before those above. */
    struct compile_options *parts;
    size_t part_count;
    /* For a part: the links that follow its compilation. */
    struct library *libraries;
    size_t library_count;
};

/* The kind is 'D' or 'U'. Refuses what cc refuses. */
bool compile_options_add_macro(struct compile_options *options, char kind, const char *argument,
                               struct text *error);
/* Adds each macro to the option string or, where no spelling suits all drivers, to a prelude. */
void compile_options_place_macros(const struct compile_options *options, struct text *string,
                                  struct text *prelude);
/* The macros, directories and -include files as an application would write them. The paths become
 * absolute for a compiler that runs elsewhere. */
void compile_options_spell(const struct compile_options *options, bool is_elsewhere,
                           struct text *string);
/* The macros of -D and -U as directives, with those inside strings and parts. Free the result. */
char *compile_options_directives(const struct compile_options *options) NEVER_NULL;
/* Whether an application's own string decides the build, or that of one of its parts. */
bool compile_options_are_exact(const struct compile_options *options);
/* The exact string and the flags, as a driver reads them. */
struct build_options compile_options_parse_flags(const struct compile_options *options);
/* The directories that -I names inside the flags. */
void compile_options_flag_directories(const struct compile_options *options,
                                      struct list *directories);
/* Adds all options, each as it would stand on a line of a manifest. */
void compile_options_describe(const struct compile_options *options, struct list *phrases);
/* Adds copies of the other's options after those that are there. */
void compile_options_extend(struct compile_options *options, const struct compile_options *other);
void compile_options_free(struct compile_options *options);

#endif
