/*
 * Calls that fit several overloads. A compiler does not say which types their arguments have, but
 * it does in another build, where a macro makes an error of each argument.
 */
#ifndef CLPROBE_COMPILE_HINTS_AMBIGUOUS_H
#define CLPROBE_COMPILE_HINTS_AMBIGUOUS_H

#include "compile/hints/rules.h"

/* Of the compiler's candidates, keeps only those in the program's own text. */
void drop_builtin_candidates(struct diagnostics *diagnostics, const struct program *program);
/* Gives or replaces their hints. The log is that of the other build, or "" if there was none. */
void hint_ambiguous_calls(const struct evidence *evidence, const char *log);
/* Adds the lines to put before the text for that build; none if there is nothing to learn. */
void add_argument_macros(struct text *prelude, const struct result *failed,
                         const struct program *program);

#endif
