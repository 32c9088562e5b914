/* A text without what changes on its way from a file to a driver: blanks, line endings, and the
 * quotes and escapes of a host language. */
#ifndef CLPROBE_TRACE_ORIGIN_NORMALIZED_TEXT_H
#define CLPROBE_TRACE_ORIGIN_NORMALIZED_TEXT_H

#include "compile/log/excerpt.h"

#include <stddef.h>

struct gist {
    /* Borrowed. */
    const struct text *text;
    struct text bytes;
    /* Where each of those is in the text. These two are filled on first use. */
    size_t *offsets;
    struct line_index lines;
};

/* A place in a text, as its gist knows it. */
struct gist_spot {
    size_t at;
    /* The place's column, less that of the byte `at`. */
    ptrdiff_t shift;
    /* The bytes of its line. */
    size_t line_start;
    size_t line_end;
};

size_t count_below(const size_t *sorted, size_t count, size_t limit);

struct gist gist_of(const struct text *text);
/* The first of its bytes that is at or after an offset in the text. */
size_t gist_position(struct gist *gist, size_t offset);
size_t gist_offset(struct gist *gist, size_t position);
/* False if nothing is left of the place's line. */
bool gist_find(struct gist *gist, const struct place *place, struct gist_spot *spot);
/* Sets a place's line, and its column and excerpt if it has them. */
void gist_point(struct gist *gist, size_t at, ptrdiff_t shift, struct place *place);
void gist_free(struct gist *gist);

#endif
