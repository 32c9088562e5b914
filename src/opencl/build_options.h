/*
 * The option string of clBuildProgram, read as drivers read it and not as a shell does: blanks part
 * the words, double quotes group them, and `#` and single quotes are ordinary characters.
 */
#ifndef CLPROBE_OPENCL_BUILD_OPTIONS_H
#define CLPROBE_OPENCL_BUILD_OPTIONS_H

#include "base/list.h"

enum build_option_kind {
    BUILD_OPTION_DEFINE,
    BUILD_OPTION_UNDEFINE,
    BUILD_OPTION_DIRECTORY,
    BUILD_OPTION_SYSTEM_DIRECTORY,
    BUILD_OPTION_HEADER,
    BUILD_OPTION_STANDARD,
    /* An option that OpenCL defines for compiling, and that takes no value. */
    BUILD_OPTION_FLAG,
    /* An option that OpenCL defines only for linking. */
    BUILD_OPTION_LINK_FLAG,
    /* A vendor's or a compiler's own. */
    BUILD_OPTION_FOREIGN,
    /* A word that is no option, an option without its value, or a quote that stays open. */
    BUILD_OPTION_STRAY,
};

/* What the path in an option's value leads to. */
enum path_use { NO_PATH, PATH_TO_DIRECTORY, PATH_TO_HEADER };

/* One option with its value. */
struct build_option {
    enum build_option_kind kind;
    /* Such as "-D", "-cl-std=" or "-w". The whole word where OpenCL does not know it. */
    char *name;
    /* Without its quotes. NULL for an option that takes none. */
    char *value;
    /* The option and its value as they stand in the string. */
    char *spelling;
    /* Where the value starts within the spelling, with any quote before it. */
    size_t value_start;
    enum path_use path_use;
    /* Whether it can change the macros or the diagnostics that an editor shows. */
    bool matters_to_editor;
};

/* The options of one string, in their order. */
struct build_options {
    struct build_option *items;
    size_t count;
};

/* How a driver parts a string into words. */
struct option_syntax {
    const char *blanks;
    const char *quotes;
    /* The characters that a backslash makes ordinary. */
    const char *escaped;
};

/* The string may be NULL. */
struct build_options build_options_parse(const char *string);
struct build_options build_options_parse_as(const char *string, const struct option_syntax *syntax);
void build_options_free(struct build_options *options);
/* Reads the one option that starts at the cursor, and passes it. */
struct build_option build_option_read(const char **cursor, const struct option_syntax *syntax);
void build_option_free(const struct build_option *option);

/* Whether only some drivers can be expected to take the option. */
bool is_vendors_option(const struct build_option *option);
bool has_vendors_option(const char *string);
/* A part's own options, and then those for all parts. The caller frees the string. */
char *options_join(const char *own, const char *shared) NEVER_NULL;
/* Adds -I and the directory, in quotes if it needs them. */
void add_search_option(struct text *string, const char *directory);

/* Whether the string has an option of that name, and not just as part of another's value. */
bool options_have(const char *string, const char *name);

/* The answer of options_standard for C++ and for names that are no version. */
enum { OTHER_LANGUAGE = 9999 };
/* The version of OpenCL C that the last -cl-std asks for, such as 102; 0 if there is none. */
unsigned options_standard(const char *string);
/* Whether a program with these options may have a last work-group that is smaller. */
bool options_allow_uneven_groups(const char *string);

#endif
