/* Where a simulator has put each buffer, so that the addresses in its reports can be named. */
#ifndef CLPROBE_WORKER_LAUNCH_ADDRESSES_H
#define CLPROBE_WORKER_LAUNCH_ADDRESSES_H

#include "worker/launch/bound_kernel.h"

/* Sends a record for each buffer. */
bool addresses_send(const struct bound_kernel *bound, const struct device_handles *handles);

#endif
