#include "source/scan/expansion.h"

#include "base/list.h"

/* These also end the expansion of a macro that names itself. */
enum { MOST_PASSES = 16, MOST_BYTES = 1 << 20 };

struct call {
    struct list parameters;
    struct list arguments;
};

static bool same_word(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

/* Leaves the lexer just after the macro's name. */
static bool find_macro(const struct token *word, const struct code *codes, size_t count,
                       struct lexer *definition)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t d = 0; d < codes[i].directive_count; d++) {
            *definition = codes[i].directives[d].rest;
            const struct token name = lexer_next(definition);
            if (same_word(&name, word) && token_is(&codes[i].directives[d].name, "define"))
                return true;
        }
    }
    return false;
}

static void add_token(struct text *text, const struct token *token)
{
    text_char(text, ' ');
    spell_source(text, token->start, token->length);
}

static void read_call(struct call *call, struct lexer *definition, const struct token *opener)
{
    for (struct token token = lexer_next(definition); token.mark != ')' && !token_ends_line(&token);
         token = lexer_next(definition))
        if (token.kind == TOKEN_WORD)
            list_add_owned(&call->parameters, token_spelling(&token));
    const struct token *end = skip_brackets(opener);
    struct text argument = {0};
    size_t depth = 0;
    for (const struct token *at = opener + 1; at < end; at++) {
        if (at + 1 == end || (at->mark == ',' && !depth))
            list_add_owned(&call->arguments, text_take(&argument));
        else
            add_token(&argument, at);
        depth = depth + (at->mark == '(') - (at->mark == ')');
    }
}

static void add_body(struct text *text, struct lexer body, const struct call *call)
{
    bool pasted = false;
    for (struct token token = lexer_next(&body); !token_ends_line(&token);
         token = lexer_next(&body)) {
        char *spelling = token_spelling(&token);
        const char *piece = spelling;
        for (size_t i = 0; i < size_min(call->parameters.count, call->arguments.count); i++)
            if (equal(spelling, call->parameters.items[i]))
                piece = call->arguments.items[i] + (*call->arguments.items[i] == ' ');
        if (token.mark != '#')
            text_format(text, "%s%s", pasted ? "" : " ", piece);
        pasted = token.mark == '#';
        free(spelling);
    }
}

/* False if there was no macro to expand. */
static bool expand_once(struct text *text, const struct token *at, const struct token *end,
                        const struct code *codes, size_t count)
{
    bool expanded = false;
    while (at < end && text->length < MOST_BYTES) {
        struct lexer definition;
        const bool is_macro = at->kind == TOKEN_WORD && find_macro(at, codes, count, &definition);
        const bool takes_arguments = is_macro && *definition.at == '(';
        if (!is_macro || (takes_arguments && at[1].mark != '(')) {
            add_token(text, at++);
            continue;
        }
        struct call call = {0};
        if (takes_arguments)
            read_call(&call, &definition, at + 1);
        add_body(text, definition, &call);
        at = takes_arguments ? skip_brackets(at + 1) : at + 1;
        list_free(&call.parameters);
        list_free(&call.arguments);
        expanded = true;
    }
    return expanded;
}

void expand_macros(struct text *expanded, const struct token *start, const struct token *end,
                   const struct code *codes, size_t code_count)
{
    bool more = expand_once(expanded, start, end, codes, code_count);
    for (size_t pass = 1; more && pass < MOST_PASSES; pass++) {
        char *before = text_take(expanded);
        struct code code = code_read(before);
        more = expand_once(expanded, code.tokens, code.tokens + code.count - 1, codes, code_count);
        code_free(&code);
        free(before);
    }
}
