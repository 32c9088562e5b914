#include "source/files/program.h"

#include "source/scan/lexer.h"

PRINTF_LIKE(4, 5)
static void warn(struct pitfalls *pitfalls, const struct source_file *file, size_t line,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *APPEND(pitfalls->items, pitfalls->count) =
        (struct pitfall){file, line, xvformat(format, arguments)};
    va_end(arguments);
}

/* In Shift-JIS, GBK and Big5, the second byte of a character can be that of a backslash. */
static bool is_false_backslash(const char *at)
{
    return *at == '\\' && (unsigned char)at[-1] >= 0x80 && line_ending(at + 1);
}

void find_swallowed_lines(struct pitfalls *pitfalls, const struct source_file *file)
{
    const char *text = text_view(&file->text->bytes);
    const char *first = *text ? strchr(text + 1, '\\') : NULL;
    while (first && !is_false_backslash(first))
        first = strchr(first + 1, '\\');
    for (struct lexer lexer = lexer_open(first ? text : ""); *lexer.at;) {
        const struct token end = lexer_next(&lexer);
        const char *comment = lexer.line_comment;
        if (!comment || utf8_valid(comment, (size_t)(end.start - comment)))
            continue;
        size_t line = end.line;
        for (const char *at = end.start - 1; at > comment; line -= line_ending(at--) == 1)
            if (is_false_backslash(at))
                warn(
                    pitfalls, file, line + 1,
                    "the compiler drops line %zu, since the last character of the comment above it "
                    "ends in the byte of a backslash; save the file as UTF-8",
                    line + 1);
    }
}

static void warn_of_bytes(struct pitfalls *pitfalls, const struct source_file *file)
{
    const struct repairs *repairs = &file->text->repairs;
    const struct text *bytes = &file->text->bytes;
    /* Under --verbatim the text has been neither converted nor refused. */
    const char *encoding = string_or(repairs->encoding, utf16_encoding(bytes));
    const size_t before_nul = strlen(text_view(bytes));
    if (encoding)
        warn(pitfalls, file, 1, "this file is %s; an application would have to convert it to UTF-8",
             encoding);
    else if (before_nul != bytes->length)
        warn(pitfalls, file, line_at(bytes, before_nul),
             "a NUL byte; most drivers silently drop all that follows it. If the file is text, it "
             "is "
             "probably UTF-16 without a BOM, or UTF-32");
    if (repairs->joined_string_line)
        warn(pitfalls, file, repairs->joined_string_line,
             "C++ puts nothing between adjacent raw strings, so a word, comment or "
             "directive runs on from one into the next here");
    if (repairs->open_string_line)
        warn(pitfalls, file, repairs->open_string_line,
             "these raw strings were kept apart; in an application that joins them, a "
             "word, comment or directive would run on from one into the next here");
    find_swallowed_lines(pitfalls, file);
}

static bool ends_within_line(const struct text *bytes)
{
    return bytes->length && !strchr(" \t\r\n", bytes->data[bytes->length - 1]);
}

static void warn_of_joins(struct pitfalls *pitfalls, const struct program *program)
{
    for (size_t i = 1; i < program->input_count && !program->options->link; i++) {
        const struct source_file *before = program->inputs[i - 1];
        const struct source_file *file = program->inputs[i];
        if (before->text->scan.ends_open)
            warn(pitfalls, before, line_at(&before->text->bytes, before->text->bytes.length),
                 "no newline ends this line; an application that joins the files would "
                 "lose the first line of %s",
                 file->path);
        else if (file->text->scan.starts_with_directive && ends_within_line(&before->text->bytes))
            warn(pitfalls, before, before->text->line_count,
                 "no newline ends this line, so the directive that starts %s follows on it",
                 file->path);
        if (file->text->repairs.leading_bom || starts_with(file->text->bytes.data, UTF8_BOM))
            warn(pitfalls, file, 1,
                 "a byte order mark (BOM); an application that joins the files would "
                 "have to remove it");
    }
}

struct pitfalls find_pitfalls(const struct program *program)
{
    struct pitfalls pitfalls = {0};
    if (program->form != FORM_SOURCE)
        return pitfalls;
    for (size_t i = 0; i < program->file_count; i++)
        warn_of_bytes(&pitfalls, program->files[i]);
    warn_of_joins(&pitfalls, program);
    return pitfalls;
}

void pitfalls_free(struct pitfalls *pitfalls)
{
    for (size_t i = 0; i < pitfalls->count; i++)
        free(pitfalls->items[i].message);
    free(pitfalls->items);
}
