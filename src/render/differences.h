/* The groups of `diff`, and how each differs from the first. */
#ifndef CLPROBE_RENDER_DIFFERENCES_H
#define CLPROBE_RENDER_DIFFERENCES_H

#include "util/js.h"

void render_differences(const js *report, bool quiet, bool verbose);

#endif
