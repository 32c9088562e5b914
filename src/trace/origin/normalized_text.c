#include "trace/origin/search.h"

#include "base/unicode.h"

/* How many bytes to leave out here. A host doubles the backslash of a kernel's own "\n". */
static size_t noise_length(const char *at)
{
    const size_t backslashes = *at == '\\' ? strspn(at, "\\") : 0;
    if (backslashes)
        return backslashes + (at[backslashes] && strchr("nrt", at[backslashes]));
    if (*at == *UTF8_BOM && starts_with(at, UTF8_BOM))
        return strlen(UTF8_BOM);
    return (unsigned char)*at <= ' ' || *at == '"' || *at == '\'';
}

/* Fills whichever of the two arrays is not NULL, and returns how many bytes are left. */
static size_t squeeze(const struct text *text, char *bytes, size_t *offsets)
{
    size_t count = 0;
    for (size_t at = 0; at < text->length;) {
        const size_t noise = noise_length(text->data + at);
        if (!noise && bytes)
            bytes[count] = text->data[at];
        if (!noise && offsets)
            offsets[count] = at;
        count += !noise;
        at += size_max(noise, 1);
    }
    return count;
}

struct normalized_text normalize_text(const struct text *text)
{
    struct normalized_text normalized = {.text = text};
    char *room = text_extend(&normalized.bytes, text->length);
    text_truncate(&normalized.bytes, squeeze(text, room, NULL));
    return normalized;
}

static const size_t *offsets_of(struct normalized_text *normalized)
{
    if (!normalized->offsets) {
        normalized->offsets = xcalloc(normalized->bytes.length, sizeof *normalized->offsets);
        squeeze(normalized->text, NULL, normalized->offsets);
    }
    return normalized->offsets;
}

size_t count_below(const size_t *sorted, size_t count, size_t limit)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (sorted[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

size_t normalized_position(struct normalized_text *normalized, size_t offset)
{
    return count_below(offsets_of(normalized), normalized->bytes.length, offset);
}

size_t normalized_offset(struct normalized_text *normalized, size_t position)
{
    return offsets_of(normalized)[position];
}

bool normalized_find(struct normalized_text *normalized, const struct place *place,
                     struct normalized_spot *spot)
{
    size_t length = 0;
    const char *line = line_of_text(&normalized->lines, normalized->text, place->line, &length);
    if (!line)
        return false;
    const size_t start = (size_t)(line - normalized->text->data);
    const size_t offset = start + size_min(size_max(place->column, 1) - 1, length);
    *spot = (struct normalized_spot){.at = normalized_position(normalized, offset),
                                     .line_start = normalized_position(normalized, start),
                                     .line_end = normalized_position(normalized, start + length)};
    if (spot->line_start == spot->line_end)
        return false;
    /* A missing semicolon is shown in the blank after what lacks it. */
    const bool is_blank = (unsigned char)normalized->text->data[offset] <= ' ';
    if (spot->at == spot->line_end || (is_blank && spot->at > spot->line_start))
        spot->at--;
    spot->shift = (ptrdiff_t)offset - (ptrdiff_t)normalized_offset(normalized, spot->at);
    return true;
}

void normalized_point(struct normalized_text *normalized, size_t at, ptrdiff_t shift,
                      struct place *place)
{
    const size_t offset = normalized_offset(normalized, at);
    size_t length = 0;
    /* Asking for any line fills the index of all. */
    line_of_text(&normalized->lines, normalized->text, 1, &length);
    place->line = count_below(normalized->lines.starts, normalized->lines.count, offset + 1);
    const ptrdiff_t column =
        (ptrdiff_t)(offset - normalized->lines.starts[place->line - 1]) + 1 + shift;
    if (place->column)
        place->column = column > 1 ? (size_t)column : 1;
    if (place->source) {
        free(place->source);
        excerpt_line(&normalized->lines, normalized->text, place);
    }
}

void normalized_free(struct normalized_text *normalized)
{
    text_free(&normalized->bytes);
    free(normalized->offsets);
    line_index_free(&normalized->lines);
}
