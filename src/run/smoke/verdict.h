/* Decides whether an ability's launch did what it must. */
#ifndef CLPROBE_RUN_SMOKE_VERDICT_H
#define CLPROBE_RUN_SMOKE_VERDICT_H

#include "run/smoke/ability.h"

/* Completes the entry of a launch that has ended. `output` holds what came back of `out`. */
void ability_judge(const struct ability *ability, struct launch *launch, const struct text *output);

#endif
