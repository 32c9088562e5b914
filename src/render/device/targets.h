/* The list of offline targets. */
#ifndef CLPROBE_RENDER_DEVICE_TARGETS_H
#define CLPROBE_RENDER_DEVICE_TARGETS_H

#include "base/js.h"

void render_targets(const js *report);

#endif
