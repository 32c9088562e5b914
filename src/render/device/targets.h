/* The list of offline targets. */
#ifndef CLPROBE_RENDER_DEVICE_TARGETS_H
#define CLPROBE_RENDER_DEVICE_TARGETS_H

#include "model/report.h"

void render_targets(const struct report *report);

#endif
