/*
 * On x86-64 Windows every argument of an OpenCL function takes one word, and the caller clears
 * them away. So one type of function can stand for them all.
 */
#ifndef CLPROBE_TESTS_WINDOWS_WORDS_H
#define CLPROBE_TESTS_WINDOWS_WORDS_H

#include "../fake/fake.h"

#include <windows.h>

enum { MOST_WORDS = 14 };

/* clang-format off */
#define WORDS void *a, void *b, void *c, void *d, void *e, void *f, void *g, \
    void *h, void *i, void *j, void *k, void *l, void *m, void *n
#define AS_ARRAY (void *[MOST_WORDS]){a, b, c, d, e, f, g, h, i, j, k, l, m, n}
/* clang-format on */

#define SET(function, address) \
    memcpy(&(function), &(FARPROC){(FARPROC)(void (*)(void))(address)}, sizeof(function))

/* `place` holds a pointer to a function. */
static inline void *call_with(const void *place, void *const *w)
{
    void *(*function)(WORDS) = NULL;
    memcpy(&function, place, sizeof function);
    return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                    w[13]);
}

/* The upper half of a 32-bit argument's word is undefined. */
static inline cl_uint low_half(const void *word)
{
    return (cl_uint)(uintptr_t)word;
}

#endif
