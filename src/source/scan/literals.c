#include "source/scan/literals.h"

#include "source/scan/lexer.h"

static void add_lines(js *lines, const struct text *string)
{
    struct list pieces = {0};
    list_split(&pieces, string->data, "\r\n");
    for (size_t i = 0; i < pieces.count; i++)
        js_set(lines, pieces.items[i], NULL);
    list_free(&pieces);
}

/* Strings that follow each other count singly and joined. */
static void add_literals(js *lines, const char *text)
{
    struct lexer lexer = lexer_open(text);
    struct text joined = {0};
    struct token token;
    do {
        token = lexer_next(&lexer);
        if (token.kind == TOKEN_STRING) {
            struct text string = {0};
            token_decode_string(&string, &token);
            add_lines(lines, &string);
            text_put(&joined, text_view(&string));
            text_free(&string);
        } else if (token.kind != TOKEN_NEWLINE && joined.length) {
            add_lines(lines, &joined);
            text_truncate(&joined, 0);
        }
    } while (token.kind != TOKEN_END);
    text_free(&joined);
}

js *literal_lines(const struct program *program)
{
    js *lines = js_object();
    /* Only an escape puts a line break in a string. */
    if (!program_mentions(program, "\\"))
        return lines;
    for (size_t i = 0; i < program->file_count; i++)
        add_literals(lines, text_view(&program->files[i]->text->bytes));
    for (size_t i = 0; i < program->options->macros.count; i++)
        add_literals(lines, program->options->macros.items[i]);
    return lines;
}
