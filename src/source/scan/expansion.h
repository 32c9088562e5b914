/* Expands a program's macros in a stretch of its code. The result is a guess, for a compiler to
 * check: of several definitions, the first counts. */
#ifndef CLPROBE_SOURCE_SCAN_EXPANSION_H
#define CLPROBE_SOURCE_SCAN_EXPANSION_H

#include "source/scan/declarators.h"

/* The macros are those that the codes define. The end is not part of the stretch. */
void expand_macros(struct text *expanded, const struct token *start, const struct token *end,
                   const struct code *codes, size_t code_count);

#endif
