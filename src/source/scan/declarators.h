/* Reads C declarations from a text's tokens. It knows no types, so it goes by their form. */
#ifndef CLPROBE_SOURCE_SCAN_DECLARATORS_H
#define CLPROBE_SOURCE_SCAN_DECLARATORS_H

#include "base/map.h"
#include "source/scan/outline.h"

/* One of the names of a declaration. */
struct declarator {
    const struct token *name;
    /* The comma or semicolon that ends it. */
    const struct token *end;
    size_t dimensions;
    bool is_pointer;
    bool has_initialiser;
};

/* A declaration of variables or of a type. It points into the tokens. */
struct declaration {
    /* `struct`, `union` or `enum`, with its tag and its opening brace. Each may be NULL. */
    const struct token *keyword;
    const struct token *tag;
    const struct token *body;
    /* The last word of the type that is no qualifier, or NULL. */
    const struct token *type_word;
    bool is_typedef;
    /* It is static, extern or in constant memory. */
    bool is_lasting;
    struct declarator *declarators;
    size_t count;
    /* Its semicolon. */
    const struct token *end;
};

/* The tokens of all branches without the directives, up to a TOKEN_END. The caller frees them. */
struct token *code_tokens(const char *text) NEVER_NULL;
/* The token after the bracket that closes this one, or the end of the code. */
const struct token *skip_brackets(const struct token *opener);
/* False if no declaration of data or of a type starts here. Else the caller frees its declarators.
 */
bool declaration_read(const struct token *at, struct declaration *declaration);
/*
 * Adds the tokens from `start` to before `end`, with macros expanded. The map leads from a macro's
 * name to its struct definition. The result is a guess, for a compiler to check.
 */
void expand_macros(struct text *expanded, const struct token *start, const struct token *end,
                   const struct map *macros);

#endif
