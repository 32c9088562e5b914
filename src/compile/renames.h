/* Undoes what a driver's macros do to names that are also those of built-in functions. */
#ifndef CLPROBE_COMPILE_RENAMES_H
#define CLPROBE_COMPILE_RENAMES_H

#include "compile/result.h"
#include "source/files/program.h"

/* In kernels, arguments and diagnostics. The prefix is what the macros put before a name. */
void undo_renames(struct result *result, const struct program *program, const char *prefix);

#endif
