/* The groups of `diff`, and how each differs from the first. */
#ifndef CLPROBE_RENDER_DEVICE_DIFFERENCES_H
#define CLPROBE_RENDER_DEVICE_DIFFERENCES_H

#include "model/report.h"

void render_differences(const struct report *report, bool quiet, bool verbose);

#endif
