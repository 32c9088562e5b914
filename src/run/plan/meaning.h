/* What the name of an integer parameter suggests that it is. */
#ifndef CLPROBE_RUN_MEANING_H
#define CLPROBE_RUN_MEANING_H

#include "run/plan/plan_data.h"

enum meaning { MEANS_OTHER, MEANS_WIDTH, MEANS_HEIGHT, MEANS_DEPTH, MEANS_COUNT, MEANS_ORIGIN };

/* A vector such as `int2 size` has a meaning for each component. */
enum meaning meaning_of(const struct parameter *parameter, size_t component);

#endif
