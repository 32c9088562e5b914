/* The groups of `diff`, and how each differs from the first. */
#ifndef CLPROBE_RENDER_DEVICE_DIFFERENCES_H
#define CLPROBE_RENDER_DEVICE_DIFFERENCES_H

#include "base/js.h"

void render_differences(const js *report, bool quiet, bool verbose);

#endif
