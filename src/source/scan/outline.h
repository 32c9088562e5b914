/* What the search for kernels needs of one text: its branches, its macros, and what may be the
 * heads of functions. It does not depend on any other text. */
#ifndef CLPROBE_SOURCE_SCAN_OUTLINE_H
#define CLPROBE_SOURCE_SCAN_OUTLINE_H

#include "source/scan/branches.h"
#include "source/scan/lexer.h"

enum piece_kind { PIECE_CODE, PIECE_IF, PIECE_ELSE, PIECE_ENDIF };

/* A token of the code, or a whole directive of a branch. */
struct piece {
    struct token token;
    enum piece_kind kind;
    /* The branch that it lies in, or that it opens. */
    size_t branch;
};

/* A #define or an #undef. */
struct definition {
    char *name;
    size_t line;
    bool is_removal;
    /* Just after the name. */
    struct lexer rest;
    /* It has `kernel`, `__kernel` or `void`. */
    bool has_head_word;
};

/* It borrows the text. */
struct outline {
    const char *text;
    /* Of any statement but a prototype only the semicolon is kept. The last is a TOKEN_END. */
    struct piece *pieces;
    size_t piece_count;
    struct branch *branches;
    size_t branch_count;
    struct definition *definitions;
    size_t definition_count;
};

struct outline *outline_new(const char *text) NEVER_NULL;
/* The innermost branch that holds the line. */
size_t outline_branch_at(const struct outline *outline, size_t line);
void outline_free(struct outline *outline);

#endif
