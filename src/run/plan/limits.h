/* Checks a launch against what the device and the kernel allow, and says why not in words. */
#ifndef CLPROBE_RUN_LIMITS_H
#define CLPROBE_RUN_LIMITS_H

#include "run/plan/plan.h"

/* A local size without axes is left to the driver. */
bool check_launch(const struct run_plan *plan, const struct runner *runner,
                  const struct range *local, struct text *error);
/* The device property that bounds one axis of the parameter's image. */
const char *image_limit_name(const struct parameter *parameter, size_t axis);

#endif
