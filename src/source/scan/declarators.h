/* Reads C declarations from a text's tokens. It knows no types, so it goes by their form. */
#ifndef CLPROBE_SOURCE_SCAN_DECLARATORS_H
#define CLPROBE_SOURCE_SCAN_DECLARATORS_H

#include "source/scan/lexer.h"

/* A #define, an #if or the like. */
struct code_directive {
    /* How many tokens of the code come before it. */
    size_t position;
    struct token name;
    struct lexer rest;
};

/* A text's tokens, of all branches, with the directives set aside. The last is a TOKEN_END. */
struct code {
    struct token *tokens;
    size_t count;
    struct code_directive *directives;
    size_t directive_count;
};

struct declarator {
    const struct token *name;
    /* The comma or semicolon that ends it. */
    const struct token *end;
    size_t dimensions;
    bool is_pointer;
    bool has_initialiser;
};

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

/* It borrows the text. */
struct code code_read(const char *text);
void code_free(struct code *code);
/* The token after the bracket that closes this one, or the end of the code. */
const struct token *skip_brackets(const struct token *opener);
/* False if no declaration of data or of a type starts here. Else free its declarators. */
bool declaration_read(const struct token *at, struct declaration *declaration);

#endif
