/* Builds programs, and keeps the latest for reuse. */
#ifndef CLPROBE_WORKER_DRIVER_PROGRAM_H
#define CLPROBE_WORKER_DRIVER_PROGRAM_H

#include "worker/driver/api.h"

/* A log or a binary can only be fetched whole, so even one that is cut must first fit in memory. */
#define LARGEST_FETCH (1000 * MIB)

/*
 * Builds what the order's "program" describes and sends the logs. A program with a "key" is
 * kept and reused; give any program back with program_done. NULL if the build failed.
 */
cl_program program_build(const struct order *order, struct device_handles *handles);
void program_done(cl_program program);

#endif
