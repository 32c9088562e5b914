/* Finds a unit's headers among the files that its compiler has opened, and the ways to them. */
#ifndef CLPROBE_TRACE_OPENED_HEADERS_H
#define CLPROBE_TRACE_OPENED_HEADERS_H

#include "trace/translation_unit.h"

/* The paths are the compiler's own, in its order, with those that it did not find. */
void headers_take_opened(struct translation_unit *unit, const struct list *opened);
/* Whether the text alone shows which headers a compiler reads. */
bool headers_are_evident(const struct translation_unit *unit);
/* For a compiler that has shown nothing: takes the headers that no condition can leave out. */
void headers_assume(struct translation_unit *unit);
/* Whether a file that the compiler read or missed is no longer as it was. */
bool headers_are_outdated(const struct translation_unit *unit);

#endif
