/* Tells the symbols that a driver supplies from those that the program must define. */
#ifndef CLPROBE_WORKER_CLANG_BUILTINS_H
#define CLPROBE_WORKER_CLANG_BUILTINS_H

#include "worker/clang/internal.h"

/*
 * Leaves only the program's own in the list. Built-ins are overloaded, so if the program may
 * declare such functions too, the clang at that path is asked which names it knows.
 */
void drop_builtin_symbols(struct list *symbols, const struct clang_command *command,
                          bool program_overloads);
/* Adds a warning for each symbol that only some drivers define, where this one's are not known. */
void warn_of_intrinsics(const struct list *symbols, const struct clang_command *command,
                        struct text *log);

#endif
