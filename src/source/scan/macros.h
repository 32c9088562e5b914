/* What the macros of a program may do to the head of a kernel. Nothing is expanded: a macro has a
 * trait if any of its definitions has, in whatever branch. */
#ifndef CLPROBE_SOURCE_SCAN_MACROS_H
#define CLPROBE_SOURCE_SCAN_MACROS_H

#include "source/scan/outline.h"

enum macro_trait {
    MACRO_DEFINED = 1,
    /* It stands for the qualifier of a kernel, perhaps with attributes. */
    MACRO_QUALIFIES = 2,
    MACRO_HAS_VOID = 4,
    /* It holds the head of a kernel, with the name. */
    MACRO_GENERATES = 8,
    MACRO_HIDES_COMMAS = 16,
    /* It has a word besides any attributes. */
    MACRO_MAY_NAME = 32,
    /* It may be no more than qualifiers and attributes. */
    MACRO_MAY_LACK_TYPE = 64,
    MACRO_HAS_INTEGER_WORD = 128,
};

struct macro;

/* The definitions of all macros of a program. It borrows the outlines. */
struct macros {
    struct macro *items;
    size_t count;
    /* The word in hand. */
    struct text spelling;
};

/* `rank` orders the input files from 1. It is 0 for a header, which may come anywhere. */
void macros_add(struct macros *macros, const struct outline *outline, size_t rank);
/* Must come between the last macros_add and any question. */
void macros_sort(struct macros *macros);
/* 0 for a token that is no macro. */
unsigned macro_traits(struct macros *macros, const struct token *token);
/* Whether it may be a macro at its own place, which is in a text of that rank. */
bool macro_precedes(struct macros *macros, const struct token *token, const struct outline *outline,
                    size_t rank);
/* False if no macro has MACRO_GENERATES. */
bool macros_may_generate(struct macros *macros);
/* Whether some #undef names it. */
bool macro_is_removed(const struct macros *macros, const char *name);
void macros_free(struct macros *macros);

#endif
