/* The documents that clprobe writes for other tools. */
#ifndef CLPROBE_RENDER_FORMATS_FORMATS_H
#define CLPROBE_RENDER_FORMATS_FORMATS_H

#include "base/map.h"
#include "model/report.h"

/* Adds the report's diagnostics as SARIF 2.1.0. */
void sarif_write(struct text *text, const struct report *report);

/* Fails for a name that make would take for anything but that file. The paths are a set. */
bool depfile_accepts(const char *target, const struct map *paths, struct text *error);
/* Adds the dependencies in the form that make and ninja read. The names must be acceptable. */
void depfile_add(struct text *text, const char *target, const struct map *paths);

/* Prints the text of a bug report. The document is the report's JSON. */
void render_markdown(const struct report *report, const char *document);

#endif
