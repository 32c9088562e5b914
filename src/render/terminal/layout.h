/* Fits text to the terminal's width. */
#ifndef CLPROBE_RENDER_TERMINAL_LAYOUT_H
#define CLPROBE_RENDER_TERMINAL_LAYOUT_H

#include "render/terminal/terminal.h"

size_t text_width(const char *string);
/* A copy of at most that width, with "..." for what is cut before the last `tail` columns. */
char *shortened(const char *string, size_t width, size_t tail) NEVER_NULL;
/* Goes on in indented lines when the line is full, breaking at a space if there is one. */
void put_folded(enum stream stream, enum style style, size_t indent, const char *string);
/* The same after a gap, but it starts a new line rather than be broken. */
void put_phrase(enum stream stream, enum style style, size_t gap, size_t indent,
                const char *phrase);

#endif
