/* Describes a kernel from the metadata of an AMD code object. */
#ifndef CLPROBE_WORKER_AMD_KERNEL_H
#define CLPROBE_WORKER_AMD_KERNEL_H

#include "base/js.h"

/* A worker's record for an item of "amdhsa.kernels". */
js *amd_kernel_describe(const js *metadata, bool all_resources) NEVER_NULL;

#endif
