/*
 * An application's option string as it goes in the manifest. Paths that led to headers lead to the
 * copies, other paths and private names keep only their shape, and no other byte changes.
 */
#ifndef CLPROBE_TRACE_SAVE_SAVED_OPTIONS_H
#define CLPROBE_TRACE_SAVE_SAVED_OPTIONS_H

#include "trace/translation_unit.h"

/* The unit's headers must be saved. `names` has the private ones as its keys. */
char *saved_options(const struct translation_unit *unit, const js *names, struct archive *archive)
    NEVER_NULL;
char *saved_link_options(const char *options, const js *names) NEVER_NULL;

#endif
