#include "source/scan/declarators.h"

/* These limits also end the expansion of a macro that names itself. */
enum { MOST_PASSES = 16, MOST_BYTES = 1 << 20 };

/* The use of a macro that takes arguments. */
struct call {
    struct list parameters;
    struct list arguments;
};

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
        AUTO_FREE char *spelling = token_spelling(&token);
        const char *piece = spelling;
        for (size_t i = 0; i < size_min(call->parameters.count, call->arguments.count); i++)
            if (equal(spelling, call->parameters.items[i]))
                piece = call->arguments.items[i] + (*call->arguments.items[i] == ' ');
        if (token.mark != '#')
            text_format(text, "%s%s", pasted ? "" : " ", piece);
        pasted = token.mark == '#';
    }
}

/* It also stops at the end of the tokens, for which `end` may be NULL. False if it met no macro. */
static bool expand_once(struct text *text, const struct token *at, const struct token *end,
                        const struct map *macros)
{
    bool expanded = false;
    while (at->kind != TOKEN_END && (!end || at < end) && text->length < MOST_BYTES) {
        AUTO_FREE char *name = token_spelling(at);
        const struct definition *macro = map_pointer(macros, name);
        const bool takes_arguments = macro && *macro->rest.at == '(';
        if (!macro || (takes_arguments && at[1].mark != '(')) {
            add_token(text, at++);
            continue;
        }
        struct lexer definition = macro->rest;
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
                   const struct map *macros)
{
    bool more = expand_once(expanded, start, end, macros);
    for (size_t pass = 1; more && pass < MOST_PASSES; pass++) {
        AUTO_FREE char *before = text_take(expanded);
        AUTO_FREE struct token *tokens = code_tokens(before);
        more = expand_once(expanded, tokens, NULL, macros);
    }
}
