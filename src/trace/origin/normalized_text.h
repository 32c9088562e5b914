/* A text without what changes on its way from a file to a driver: blanks, line endings, and the
 * quotes and escapes of a host language. */
#ifndef CLPROBE_TRACE_ORIGIN_NORMALIZED_TEXT_H
#define CLPROBE_TRACE_ORIGIN_NORMALIZED_TEXT_H

#include "compile/log/excerpt.h"

#include <stddef.h>

struct normalized_text {
    /* Borrowed. */
    const struct text *text;
    struct text bytes;
    /* Where each of those is in the text. These two are filled on first use. */
    size_t *offsets;
    struct line_index lines;
};

/* A place in a text, as its gist knows it. */
struct normalized_spot {
    size_t at;
    /* The place's column, less that of the byte `at`. */
    ptrdiff_t shift;
    /* The bytes of its line. */
    size_t line_start;
    size_t line_end;
};

size_t count_below(const size_t *sorted, size_t count, size_t limit);

struct normalized_text normalize_text(const struct text *text);
/* The first of its bytes that is at or after an offset in the text. */
size_t normalized_position(struct normalized_text *normalized, size_t offset);
size_t normalized_offset(struct normalized_text *normalized, size_t position);
/* False if nothing is left of the place's line. */
bool normalized_find(struct normalized_text *normalized, const struct place *place,
                     struct normalized_spot *spot);
/* Sets a place's line, and its column and excerpt if it has them. */
void normalized_point(struct normalized_text *normalized, size_t at, ptrdiff_t shift,
                      struct place *place);
void normalized_free(struct normalized_text *normalized);

#endif
