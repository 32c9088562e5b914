#include "source/manifest/manifest.h"

#include "base/shell.h"
#include "os/file.h"

bool read_saved_words(const char *path, struct text *content, struct text *error)
{
    return file_read(path, 16 * MIB, content, error) && saved_text_to_utf8(content, error);
}

static bool count_variants(struct manifest_line *line, struct text *error)
{
    line->variant_count = 1;
    for (size_t i = 0; line->variant_count && i < line->patterns.count; i++)
        line->variant_count =
            count_times(line->variant_count, pattern_count(line->patterns.items[i], error));
    return line->variant_count > 0;
}

/* A backslash with a blank after it looks like a continuation in an editor, and is none. */
static bool check_ending(const struct list *patterns, const char *start, const char *end,
                         struct text *error)
{
    const char *last = patterns->items[patterns->count - 1];
    const char escaped[] = {'\\', *last};
    return !(equal(last, " ") || equal(last, "\t")) ||
           !find_bytes(start, (size_t)(end - start), escaped, sizeof escaped) ||
           fail(error, "a blank follows the backslash, so it does not continue the line");
}

/* Text copied from a web page has no-break spaces, which look like blanks. */
static bool check_blanks(const char *start, const char *end, struct text *error)
{
    for (const char *at = start; at < end && !strchr("#'\"", *at); at++)
        if (starts_with(at, NO_BREAK_SPACE))
            return fail(
                error,
                "a no-break space (U+00A0) does not separate words; use a blank, or quote it");
    return true;
}

bool manifest_parse(struct manifest *manifest, const char *text, const char *directory,
                    size_t *bad_line, struct text *error)
{
    *manifest = (struct manifest){0};
    const struct path_origin origin = {directory, path_exists};
    size_t number = 1;
    for (const char *cursor = text; *cursor;) {
        const char *start = cursor;
        struct manifest_line line = {.number = number};
        const bool good = shell_split_patterns(&cursor, &origin, &line.patterns, error) &&
                          (!line.patterns.count ||
                           (check_ending(&line.patterns, start, cursor, error) &&
                            check_blanks(start, cursor, error) && count_variants(&line, error)));
        if (line.patterns.count)
            *APPEND(manifest->lines, manifest->count) = line;
        if (!good) {
            *bad_line = number;
            return false;
        }
        for (; start < cursor; start++)
            number += line_ending(start) == 1;
    }
    return true;
}

void manifest_free(struct manifest *manifest)
{
    for (size_t i = 0; i < manifest->count; i++)
        list_free(&manifest->lines[i].patterns);
    free(manifest->lines);
}

void variants_add(struct variants *variants, const struct manifest_line *line)
{
    for (size_t i = 0; i < line->patterns.count; i++)
        pattern_expand(line->patterns.items[i], APPEND(variants->choices, variants->count));
}

void variants_pick(const struct variants *variants, size_t index, struct list *patterns)
{
    size_t later = 1;
    for (size_t i = 0; i < variants->count; i++)
        later *= variants->choices[i].count;
    for (size_t i = 0; i < variants->count; i++) {
        const struct list *choices = &variants->choices[i];
        later /= choices->count;
        const char *choice = choices->items[index / later % choices->count];
        if (*choice || choices->count == 1)
            list_add(patterns, choice);
    }
}

void variants_truncate(struct variants *variants, size_t count)
{
    while (variants->count > count)
        list_free(&variants->choices[--variants->count]);
}

void variants_free(struct variants *variants)
{
    variants_truncate(variants, 0);
    free(variants->choices);
    *variants = (struct variants){0};
}
