#include "source/files/program.h"

/* Takes over the message. */
static void warn(struct pitfalls *pitfalls, const struct source_file *file, size_t line,
                 char *message)
{
    struct pitfall *pitfall = APPEND(pitfalls->items, pitfalls->count);
    *pitfall = (struct pitfall){.file = file, .line = line};
    pitfall->message = message;
}

static void warn_of_repairs(struct pitfalls *pitfalls, const struct program *program,
                            const struct source_file *file)
{
    const struct repairs *repairs = &file->text->repairs;
    const char *encoding =
        program->options->verbatim ? wide_encoding(&file->text->bytes) : repairs->encoding;
    const size_t before_nul = strlen(text_view(&file->text->bytes));
    if (encoding)
        warn(
            pitfalls, file, 1,
            xformat("this file is %s; an application would have to convert it to UTF-8", encoding));
    else if (before_nul != file->text->bytes.length)
        warn(pitfalls, file, line_at(&file->text->bytes, before_nul),
             xstrdup("a NUL byte; most drivers silently drop all that follows it"));
    if (repairs->stray_bom_line)
        warn(pitfalls, file, repairs->stray_bom_line,
             xstrdup("a byte order mark inside the file; an application would have to remove it"));
    if (repairs->false_backslash_line)
        warn(pitfalls, file, repairs->false_backslash_line,
             xstrdup("this comment's last character ends in the byte of a backslash; an "
                     "application would lose the next line unless it converts the file to UTF-8"));
    if (repairs->joined_string_line)
        warn(pitfalls, file, repairs->joined_string_line,
             xstrdup("C++ puts nothing between adjacent raw strings, so a word, comment or "
                     "directive runs on from one into the next here"));
    if (repairs->open_string_line)
        warn(pitfalls, file, repairs->open_string_line,
             xstrdup("these raw strings were kept apart; in an application that joins them, a "
                     "word, comment or directive would run on from one into the next here"));
    if (repairs->end_mark_line)
        warn(pitfalls, file, repairs->end_mark_line,
             xstrdup("the file ends with Ctrl-Z; an application would have to remove it"));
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
                 xformat("no newline ends this line; an application that joins the files would "
                         "lose the first line of %s",
                         file->path));
        else if (file->text->scan.starts_with_directive && ends_within_line(&before->text->bytes))
            warn(pitfalls, before, before->text->line_count,
                 xformat("no newline ends this line, so the directive that starts %s follows on it",
                         file->path));
        if (file->text->repairs.leading_bom || starts_with(file->text->bytes.data, UTF8_BOM))
            warn(pitfalls, file, 1,
                 xstrdup("a byte order mark (BOM); an application that joins the files would "
                         "have to remove it"));
    }
}

struct pitfalls find_pitfalls(const struct program *program)
{
    struct pitfalls pitfalls = {0};
    if (program->form != FORM_SOURCE)
        return pitfalls;
    for (size_t i = 0; i < program->file_count; i++)
        warn_of_repairs(&pitfalls, program, program->files[i]);
    warn_of_joins(&pitfalls, program);
    return pitfalls;
}

void pitfalls_free(struct pitfalls *pitfalls)
{
    for (size_t i = 0; i < pitfalls->count; i++)
        free(pitfalls->items[i].message);
    free(pitfalls->items);
}
