/* What --watch leaves at the bottom of a terminal after each round. */
#ifndef CLPROBE_RENDER_BUILD_WATCH_STATUS_H
#define CLPROBE_RENDER_BUILD_WATCH_STATUS_H

#include "model/report.h"

/* Lists the report's failures. `other` is one that the report does not hold, or NULL. */
void render_failing(const struct report *report, const char *other);
void render_all_well(const struct report *report, bool again);

#endif
