/* The list of offline targets. */
#ifndef CLPROBE_RENDER_DEVICE_TARGETS_H
#define CLPROBE_RENDER_DEVICE_TARGETS_H

#include "model/targets.h"

void render_targets(const struct offline_targets *targets);

#endif
