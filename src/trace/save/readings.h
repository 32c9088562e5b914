/* Finds a unit's headers among the files that its compiler has opened, and the ways to them. */
#ifndef CLPROBE_TRACE_SAVE_READINGS_H
#define CLPROBE_TRACE_SAVE_READINGS_H

#include "trace/unit.h"

/* The paths are the compiler's own, in its order, with those that it did not find. */
void readings_take(struct unit *unit, const struct list *opened);
/* Whether the text alone shows which headers a compiler reads. */
bool readings_are_evident(const struct unit *unit);
/* For a compiler that has shown nothing: takes the headers that no condition can leave out. */
void readings_assume(struct unit *unit);
/* Whether a file that the compiler read or missed is no longer as it was. */
bool readings_are_outdated(const struct unit *unit);

#endif
