/* Builds programs and describes their kernels. */
#ifndef CLPROBE_WORKER_PROGRAM_H
#define CLPROBE_WORKER_PROGRAM_H

#include "worker/api.h"

/*
 * Builds what the request's "program" describes and sends the logs. A program with a "key" is
 * kept and reused; give any program back with program_done. NULL if the build failed.
 */
cl_program program_build(const struct request *request, struct target *target);
void program_done(cl_program program);
/* Sends a record per kernel. */
void send_kernels(const js *wishes, cl_program program, cl_device_id device);

#endif
