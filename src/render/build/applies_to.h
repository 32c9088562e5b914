/* Says which programs and devices something applies to. */
#ifndef CLPROBE_RENDER_BUILD_APPLIES_TO_H
#define CLPROBE_RENDER_BUILD_APPLIES_TO_H

#include "render/build/merge.h"
#include "render/terminal/terminal.h"

/* Such as "0:0, 1:0" or, of many, "all but 2:0". `devices` is from devices_of_builds. */
char *devices_text(const js *builds, const struct merged *merged, const js *devices) NEVER_NULL;
/*
 * Adds the programs' names, or the first few and a count. With `devices`, a program is followed by
 * its own if they are fewer than those of the whole.
 */
void program_names(const js *builds, const struct merged *merged, const js *devices,
                   struct list *names);
/* Commas separate the names, and lines break between them. */
void put_names(enum stream stream, enum style style, size_t indent, const struct list *names);

#endif
