/* Reads calls from a text, as they are written. */
#ifndef CLPROBE_SOURCE_SCAN_CALLS_H
#define CLPROBE_SOURCE_SCAN_CALLS_H

#include "source/scan/lexer.h"

struct call_site {
    /* A TOKEN_END if there is no call. */
    struct token function;
    /* Counted from 0. */
    size_t argument;
};

/* The call in whose parentheses the character lies directly. */
struct call_site call_around(const char *text, const char *character);
/* How many arguments the first call of the function has from that line on; 0 if there is none. */
size_t count_call_arguments(const char *text, size_t line, const char *function);

#endif
