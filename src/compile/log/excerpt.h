/* Cuts the text to show under a diagnostic out of its file. */
#ifndef CLPROBE_COMPILE_LOG_EXCERPT_H
#define CLPROBE_COMPILE_LOG_EXCERPT_H

#include "model/diagnostic.h"

/* Makes places in one text quick to find. It starts out as zeros, and is filled on first use. */
struct line_index {
    size_t *starts;
    size_t count;
    /* The characters before each block of bytes. */
    size_t *characters;
    size_t block_count;
};

/* The line without its ending; NULL if the text has no such line. */
const char *line_of_text(struct line_index *index, const struct text *text, size_t line,
                         size_t *length);
/* Sets the place's source from its line and column. */
void excerpt_line(struct line_index *index, const struct text *text, struct place *place);
void line_index_free(struct line_index *index);

#endif
