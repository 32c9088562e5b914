/* What the files of the build with clang share. */
#ifndef CLPROBE_WORKER_CLANG_INTERNAL_H
#define CLPROBE_WORKER_CLANG_INTERNAL_H

#include "model/offline.h"
#include "opencl/dialects.h"
#include "worker/clang/ir.h"

/* command.c */

/* The command line with which clang compiles one text as the target's compiler would. */
struct clang_command {
    const struct clang_settings *settings;
    /* NULL for a device that keeps to what it reports. */
    const struct dialect *dialect;
    /* The program and the words that choose the language, on which a precompiled header depends. */
    struct list language;
    /* The words that bring in the built-ins, and then the user's macros, paths and flags. */
    struct list header;
    struct list options;
    /* Whether -cl-std asks for a version before 3.0. */
    bool asks_for_old_language;
    bool optimises;
    /* With -w, where warnings must still be read for those that the dialect takes for errors. */
    bool hides_warnings;
};

/* Returns NULL, or OpenCL's name for an error whose reason is in the log. Free it either way. */
const char *clang_command_make(struct clang_command *command, const struct clang_settings *settings,
                               const char *options, struct text *log);
/* All its words, and then those of `more`. The caller frees the list. */
struct list clang_command_words(const struct clang_command *command, const char *more);
void clang_command_free(struct clang_command *command);

/* log.c: where an older compiler would have judged otherwise than clang. */

/*
 * Turns the warnings that start like one of `refused` into errors, and says whether there was one.
 * With `errors_only`, the other warnings go, and their notes with them.
 */
bool clang_log_sharpen(struct text *log, const char *const *refused, bool errors_only);
/* Adds the names that the log calls undeclared. False if it has another kind of error too. */
bool clang_log_find_undeclared(const char *log, struct map *names);

/* checks.c, builtins.c and ptx.c: what a driver's later stages would refuse. */

/* False if it has logged a fault. `listings` are the texts that the module was made of. */
bool clang_check(const struct clang_command *command, bool program_overloads,
                 const struct ir_module *module, const struct list *listings, struct text *log);
/* The set of those symbols that no driver supplies, so that the program must define them. */
struct map symbols_of_program(const struct list *symbols, const struct clang_command *command,
                              bool program_overloads);
/* Adds a warning for each symbol that only some drivers define, where this one's are not known. */
void warn_of_intrinsics(const struct list *symbols, const struct clang_command *command,
                        struct text *log);
/* Adds a line to the log for each fault that NVIDIA's assembler would find, operands aside. */
void ptx_check(const struct clang_command *command, const struct ir_module *module,
               const struct ir_reach *reach, struct text *log);

#endif
