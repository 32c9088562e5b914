/* Describes the kernels of a zebin. */
#ifndef CLPROBE_WORKER_INTEL_KERNELS_H
#define CLPROBE_WORKER_INTEL_KERNELS_H

#include "base/js.h"

/* A worker's records, from the section .ze_info and the build's log. `wishes` is the order. */
js *intel_kernels(const char *ze_info, const char *log, const js *wants) NEVER_NULL;

#endif
