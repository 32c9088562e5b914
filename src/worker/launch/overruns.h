/* Launches a kernel again with other bytes around its buffers, for the overruns that one launch
 * cannot show: reads, and updates that left the usual fill as it was. */
#ifndef CLPROBE_WORKER_LAUNCH_OVERRUNS_H
#define CLPROBE_WORKER_LAUNCH_OVERRUNS_H

#include "worker/launch/bound_kernel.h"

/* The kernel must have run with the usual fill. False if the driver fails. */
bool overruns_search(struct bound_kernel *bound);

#endif
