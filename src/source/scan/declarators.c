#include "source/scan/declarators.h"

#define STATEMENT_WORDS "return goto else do case default break continue if for while switch sizeof"

struct token *code_tokens(const char *text)
{
    struct code_walk walk = {.lexer = lexer_open(text)};
    struct token *tokens = NULL;
    size_t count = 0;
    do
        *APPEND(tokens, count) = code_walk_next(&walk);
    while (tokens[count - 1].kind != TOKEN_END);
    return tokens;
}

const struct token *skip_brackets(const struct token *opener)
{
    const struct token *at = opener + 1;
    for (size_t depth = 1; depth && at->kind != TOKEN_END; at++)
        depth = depth + is_mark_among(at, "([{") - is_mark_among(at, ")]}");
    return at;
}

static const struct token *skip_attributes(const struct token *at)
{
    while (is_attribute_keyword(at) && at[1].mark == '(')
        at = skip_brackets(at + 1);
    return at;
}

static const struct token *read_record(const struct token *at, struct declaration *declaration)
{
    declaration->keyword = at;
    at = skip_attributes(at + 1);
    /* Of several words before a body, the first are macros for attributes. */
    const struct token *last = at;
    while (last->kind == TOKEN_WORD && last[1].kind == TOKEN_WORD)
        last++;
    if (last->kind == TOKEN_WORD && last[1].mark == '{')
        at = last;
    if (at->kind == TOKEN_WORD)
        declaration->tag = at++;
    if (at->mark != '{')
        return at;
    declaration->body = at;
    return skip_brackets(at);
}

/* Returns the first declarator: a word after the type that no other word and no star follows. */
static const struct token *read_specifiers(const struct token *at, struct declaration *declaration)
{
    for (at = skip_attributes(at); at->kind == TOKEN_WORD; at = skip_attributes(at)) {
        if (token_among(at, STATEMENT_WORDS))
            return NULL;
        if (is_record_keyword(at)) {
            at = read_record(at, declaration);
            continue;
        }
        const struct token *next = skip_attributes(at + 1);
        if (next->kind != TOKEN_WORD && next->mark != '*')
            break;
        if (token_is(at, "typedef"))
            declaration->is_typedef = true;
        else if (token_among(at, "static extern constant __constant"))
            declaration->is_lasting = true;
        else if (!is_type_qualifier(at))
            declaration->type_word = at;
        at++;
    }
    return declaration->type_word || declaration->keyword ? at : NULL;
}

static const struct token *read_declarator(const struct token *at, struct declarator *declarator)
{
    for (; at->mark == '*' || is_type_qualifier(at); at++)
        declarator->is_pointer |= at->mark == '*';
    if (at->kind != TOKEN_WORD)
        return NULL;
    declarator->name = at;
    for (at = skip_attributes(at + 1); at->mark == '['; at = skip_attributes(skip_brackets(at)))
        declarator->dimensions++;
    declarator->has_initialiser = at->mark == '=';
    while (declarator->has_initialiser && at->kind != TOKEN_END && !is_mark_among(at, ",;)]}"))
        at = is_mark_among(at, "([{") ? skip_brackets(at) : at + 1;
    declarator->end = at;
    return is_mark_among(at, ",;") ? at : NULL;
}

bool declaration_read(const struct token *at, struct declaration *declaration)
{
    *declaration = (struct declaration){0};
    at = read_specifiers(at, declaration);
    while (at && at->mark != ';') {
        at += declaration->count > 0;
        at = read_declarator(at, APPEND(declaration->declarators, declaration->count));
    }
    declaration->end = at;
    if (!at)
        free(declaration->declarators);
    return at != NULL;
}
