/* The command line with which clang builds one order as the target's compiler would. */
#ifndef CLPROBE_WORKER_CLANG_INTERNAL_H
#define CLPROBE_WORKER_CLANG_INTERNAL_H

#include "base/js.h"
#include "opencl/dialects.h"

struct clang_command {
    /* The program and the words that choose the language, on which a precompiled header depends. */
    struct list language;
    /* The words that bring in the built-ins, and then the user's macros, paths and flags. */
    struct list header;
    struct list options;
    /* NULL for a device that keeps to what it reports. */
    const struct dialect *dialect;
    /* What -cl-std asks for, as in options_standard. */
    unsigned standard;
    bool optimises;
    /* With -w, where warnings must still be read for those that the dialect takes for errors. */
    bool hides_warnings;
};

/* False, with the reason in the log, for an option that the target lacks. Free it either way. */
bool clang_command_make(struct clang_command *command, const js *fields, const char *string,
                        struct text *log);
/* Adds the header's words, and precompiles it once if the dialect wants it whole. */
bool clang_command_add_header(struct clang_command *command, const js *fields, struct text *log);
/* All its words, and then those of `more`. The caller frees the list. */
struct list clang_command_words(const struct clang_command *command, const char *more);
void clang_command_free(struct clang_command *command);

#endif
