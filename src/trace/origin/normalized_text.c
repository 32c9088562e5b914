#include "trace/origin/normalized_text.h"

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

/* Either may be NULL. Returns the count. */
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

struct gist gist_of(const struct text *text)
{
    struct gist gist = {.text = text};
    char *room = text_extend(&gist.bytes, text->length);
    text_truncate(&gist.bytes, squeeze(text, room, NULL));
    return gist;
}

static const size_t *offsets_of(struct gist *gist)
{
    if (!gist->offsets) {
        gist->offsets = xcalloc(gist->bytes.length, sizeof *gist->offsets);
        squeeze(gist->text, NULL, gist->offsets);
    }
    return gist->offsets;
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

size_t gist_position(struct gist *gist, size_t offset)
{
    return count_below(offsets_of(gist), gist->bytes.length, offset);
}

size_t gist_offset(struct gist *gist, size_t position)
{
    return offsets_of(gist)[position];
}

bool gist_find(struct gist *gist, const struct place *place, struct gist_spot *spot)
{
    size_t length = 0;
    const char *line = line_of_text(&gist->lines, gist->text, place->line, &length);
    if (!line)
        return false;
    const size_t start = (size_t)(line - gist->text->data);
    const size_t offset = start + size_min(size_max(place->column, 1) - 1, length);
    *spot = (struct gist_spot){.at = gist_position(gist, offset),
                               .line_start = gist_position(gist, start),
                               .line_end = gist_position(gist, start + length)};
    if (spot->line_start == spot->line_end)
        return false;
    /* A missing semicolon is shown in the blank after what lacks it. */
    const bool is_blank = (unsigned char)gist->text->data[offset] <= ' ';
    if (spot->at == spot->line_end || (is_blank && spot->at > spot->line_start))
        spot->at--;
    spot->shift = (ptrdiff_t)offset - (ptrdiff_t)gist_offset(gist, spot->at);
    return true;
}

void gist_point(struct gist *gist, size_t at, ptrdiff_t shift, struct place *place)
{
    const size_t offset = gist_offset(gist, at);
    size_t length = 0;
    /* This fills the index. */
    line_of_text(&gist->lines, gist->text, 1, &length);
    place->line = count_below(gist->lines.starts, gist->lines.count, offset + 1);
    const ptrdiff_t column = (ptrdiff_t)(offset - gist->lines.starts[place->line - 1]) + 1 + shift;
    if (place->column)
        place->column = column > 1 ? (size_t)column : 1;
    if (place->source) {
        free(place->source);
        excerpt_line(&gist->lines, gist->text, place);
    }
}

void gist_free(struct gist *gist)
{
    text_free(&gist->bytes);
    free(gist->offsets);
    line_index_free(&gist->lines);
}
