/* Describes the kernels of a built program. */
#ifndef CLPROBE_WORKER_DRIVER_KERNELS_H
#define CLPROBE_WORKER_DRIVER_KERNELS_H

#include "worker/driver/api.h"

/* Sends a record per kernel. */
void send_kernels(const js *wants, cl_program program, cl_device_id device);

#endif
