#include "source/scan/queries.h"

#include "source/scan/outline.h"

static bool ends_declarator(struct lexer lexer)
{
    const struct token next = lexer_next_on_any_line(&lexer);
    return is_mark_among(&next, "([=;,") || is_attribute_keyword(&next);
}

static void search_file(const struct source_file *file, const char *name,
                        struct declared_places *places)
{
    const char *text = text_view(&file->text->bytes);
    struct code_walk walk = {.lexer = lexer_open(contains(text, name) ? text : "")};
    bool follows_type = false;
    bool in_initialiser = false;
    for (struct token token; token = code_walk_next(&walk), token.kind != TOKEN_END;) {
        const bool is_outermost = !walk.nesting.braces && !walk.nesting.parentheses;
        if (is_outermost && follows_type && !in_initialiser && token_is(&token, name) &&
            ends_declarator(walk.lexer))
            *APPEND(places->items, places->count) = (struct declared){file, token.line, walk.lexer};
        if (is_outermost && is_mark_among(&token, "=;"))
            in_initialiser = token.mark == '=';
        follows_type = token.kind == TOKEN_WORD || is_mark_among(&token, "*})");
    }
}

struct declared_places find_declared(const struct program *program, const char *name)
{
    struct declared_places places = {0};
    for (size_t i = 0; i < program->file_count; i++)
        search_file(program->files[i], name, &places);
    return places;
}
