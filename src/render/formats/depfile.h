/* Dependencies in the form that make and ninja read. */
#ifndef CLPROBE_RENDER_FORMATS_DEPFILE_H
#define CLPROBE_RENDER_FORMATS_DEPFILE_H

#include "base/js.h"

/* Fails for a name that make would take for anything but that file. The paths are keys. */
bool depfile_check(const char *target, const js *paths, struct text *error);
/* The names must have passed the check. */
void depfile_write(struct text *text, const char *target, const js *paths);

#endif
