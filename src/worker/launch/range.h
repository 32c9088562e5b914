/* The work-items of a launch. */
#ifndef CLPROBE_WORKER_LAUNCH_RANGE_H
#define CLPROBE_WORKER_LAUNCH_RANGE_H

#include "worker/driver/api.h"

/*
 * Turns an order's "groups" into its "global" and "local", and sends those: `count` groups, as
 * large as `most`, `width`, `height` and, unless `beyond_kernel`, the kernel's own limit allow.
 */
bool range_fit_groups(js *order, cl_kernel kernel, cl_device_id device);

#endif
