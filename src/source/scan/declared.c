#include "source/scan/declared.h"

enum { DEEPEST_BRANCH = 64 };

/* Each branch of an #if starts with the brackets that were open before it. */
struct nesting {
    size_t brackets;
    size_t level;
    size_t brackets_at[DEEPEST_BRANCH];
};

static void pass_directive(struct lexer *lexer, struct nesting *nesting)
{
    struct lexer ahead = *lexer;
    const struct token name = lexer_next(&ahead);
    if (token_among(&name, "if ifdef ifndef"))
        nesting->brackets_at[nesting->level++ % DEEPEST_BRANCH] = nesting->brackets;
    else if (nesting->level && token_among(&name, "else elif elifdef elifndef"))
        nesting->brackets = nesting->brackets_at[(nesting->level - 1) % DEEPEST_BRANCH];
    else if (nesting->level && token_is(&name, "endif"))
        nesting->level--;
    skip_directive(lexer);
}

static bool is_among(const struct token *token, const char *marks)
{
    return token->mark && strchr(marks, token->mark);
}

static bool ends_declarator(struct lexer lexer)
{
    struct token next = lexer_next(&lexer);
    while (next.kind == TOKEN_NEWLINE)
        next = lexer_next(&lexer);
    return is_among(&next, "([=;,") || is_attribute_keyword(&next);
}

static void search_file(const struct source_file *file, const char *name,
                        struct declared_places *places)
{
    const char *text = text_view(&file->text->bytes);
    struct lexer lexer = lexer_open(contains(text, name) ? text : "");
    struct nesting nesting = {0};
    bool follows_type = false;
    bool in_initialiser = false;
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer)) {
        if (token.mark == '#' && token.first_on_line) {
            pass_directive(&lexer, &nesting);
        } else if (token.kind != TOKEN_NEWLINE) {
            if (!nesting.brackets && follows_type && !in_initialiser && token_is(&token, name) &&
                ends_declarator(lexer))
                *APPEND(places->items, places->count) = (struct declared){file, token.line, lexer};
            nesting.brackets += is_among(&token, "([{");
            nesting.brackets -= is_among(&token, ")]}") && nesting.brackets;
            if (!nesting.brackets && is_among(&token, "=;"))
                in_initialiser = token.mark == '=';
            follows_type = token.kind == TOKEN_WORD || is_among(&token, "*})");
        }
    }
}

struct declared_places find_declared(const struct program *program, const char *name)
{
    struct declared_places places = {0};
    for (size_t i = 0; i < program->file_count; i++)
        search_file(program->files[i], name, &places);
    return places;
}
