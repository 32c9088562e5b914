/* Reads the line of source that comes with a diagnostic or a note. */
#ifndef CLPROBE_RENDER_BUILD_EXCERPT_H
#define CLPROBE_RENDER_BUILD_EXCERPT_H

#include "base/js.h"

/* The rest of the line from the place's column on; empty if that is not known. */
const char *source_from(const js *place) NEVER_NULL;
size_t word_length(const char *at);
/*
 * If the word at the place is the type of a declaration, adds the names that follow it as keys.
 * Without `is_type`, "a * b" may also be a product.
 */
void add_declared_names(js *names, const js *place, bool is_type);

#endif
