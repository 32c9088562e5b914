#include "source/scan/queries.h"

static void add_lines(struct map *lines, const struct text *string)
{
    AUTO(list_free) struct list pieces = {0};
    list_split(&pieces, string->data, "\r\n");
    EACH (piece, pieces.items, pieces.count)
        map_add(lines, *piece);
}

/* Strings that follow each other count singly and joined. */
static void add_literals(struct map *lines, const char *text)
{
    struct lexer lexer = lexer_open(text);
    AUTO(text_free) struct text joined = {0};
    struct token token;
    do {
        token = lexer_next_on_any_line(&lexer);
        if (token.kind == TOKEN_STRING) {
            AUTO(text_free) struct text string = {0};
            token_decode_string(&string, &token);
            add_lines(lines, &string);
            text_put(&joined, text_view(&string));
        } else if (joined.length) {
            add_lines(lines, &joined);
            text_truncate(&joined, 0);
        }
    } while (token.kind != TOKEN_END);
}

void find_literal_lines(const struct program *program, struct map *lines)
{
    /* Only an escape puts a line break in a string. */
    if (!program_mentions(program, "\\"))
        return;
    for (size_t i = 0; i < program->file_count; i++)
        add_literals(lines, text_view(&program->files[i]->text->bytes));
    for (size_t i = 0; i < program->options->macros.count; i++)
        add_literals(lines, program->options->macros.items[i]);
}
