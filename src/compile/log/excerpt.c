/* Cuts the text to show under a diagnostic out of its file. */
#include "compile/log/log.h"
#include "source/files/content.h"

/* Generated code has lines of megabytes, and each diagnostic would repeat one. */
enum { LONGEST_EXCERPT = 240, BLOCK_BYTES = 256 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void fill(struct line_index *index, const struct text *text)
{
    size_t characters = 0;
    *APPEND(index->starts, index->count) = 0;
    for (size_t i = 0; i <= text->length; i++) {
        if (i % BLOCK_BYTES == 0)
            *APPEND(index->characters, index->block_count) = characters;
        characters += !continues_character(text->data[i]);
        if (line_ending(text->data + i) == 1)
            *APPEND(index->starts, index->count) = i + 1;
    }
}

static size_t characters_before(const struct line_index *index, const struct text *text,
                                size_t offset)
{
    size_t characters = index->characters[offset / BLOCK_BYTES];
    for (size_t i = offset - offset % BLOCK_BYTES; i < offset; i++)
        characters += !continues_character(text->data[i]);
    return characters;
}

const char *line_of_text(struct line_index *index, const struct text *text, size_t line,
                         size_t *length)
{
    if (!line || !text->length)
        return NULL;
    if (!index->starts)
        fill(index, text);
    if (line > index->count)
        return NULL;
    const char *start = text->data + index->starts[line - 1];
    *length = (line < index->count ? index->starts[line] : text->length) - index->starts[line - 1];
    while (*length && line_ending(start + *length - 1))
        --*length;
    return start;
}

static size_t character_start(const char *line, size_t offset)
{
    for (int i = 0; i < 3 && offset && continues_character(line[offset]); i++)
        offset--;
    return offset;
}

void excerpt_line(struct line_index *index, const struct text *text, struct place *place)
{
    size_t length = 0;
    const char *start = line_of_text(index, text, place->line, &length);
    if (!start)
        return;
    size_t from = 0;
    if (length > LONGEST_EXCERPT) {
        if (place->column > LONGEST_EXCERPT / 2)
            from = character_start(start, size_min(place->column, length) - LONGEST_EXCERPT / 2);
        length = character_start(start, size_min(length, from + LONGEST_EXCERPT));
    }
    const size_t offset = (size_t)(start - text->data);
    place->source = xstrndup(start + from, length - from);
    place->source_column = from + 1;
    place->source_character =
        characters_before(index, text, offset + from) - characters_before(index, text, offset) + 1;
}

void line_index_free(struct line_index *index)
{
    free(index->starts);
    free(index->characters);
}
