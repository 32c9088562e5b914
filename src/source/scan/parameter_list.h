/* Reads a function's parameters, through all branches among them, and on to its body. */
#ifndef CLPROBE_SOURCE_SCAN_PARAMETER_LIST_H
#define CLPROBE_SOURCE_SCAN_PARAMETER_LIST_H

#include "source/scan/macros.h"

/* What the text shows of a function's parameters. */
struct parameter_list {
    /* In some branch a body follows, so this is no prototype. */
    bool has_body;
    bool arity_known;
    size_t arity;
    /* It has no #if, and no macro in the place of a parameter's name. */
    bool is_plain;
};

/* Starts at the piece of the opening parenthesis, and adds the list to the signature. */
struct parameter_list read_parameter_list(const struct outline *outline, struct macros *macros,
                                          size_t opening, struct text *signature);
/* Whether the head of another kernel starts at this piece. */
bool starts_kernel(const struct piece *piece, struct macros *macros);
/* Whether it is an undefined word such as KERNEL, which the host code of some libraries defines. */
bool is_named_like_qualifier(const struct token *word, unsigned traits);
/* Whether it is such a word, and the head of a `void` function follows. */
bool looks_like_qualifier(const struct piece *piece, unsigned traits);

#endif
