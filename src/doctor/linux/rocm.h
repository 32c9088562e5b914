/* What is particular to AMD's ROCm: where its releases lie, and which chips they serve. */
#ifndef CLPROBE_DOCTOR_LINUX_ROCM_H
#define CLPROBE_DOCTOR_LINUX_ROCM_H

#include "base/js.h"

#define PRE_VEGA_SWITCH "ROC_ENABLE_PRE_VEGA"

/* Adds the directories below the root that may hold its driver, the newest release's first. */
void rocm_directories(const char *root, struct list *directories);
/* The release that a path names, as major * 100 + minor; or 0. The path may be NULL. */
unsigned rocm_release(const char *path);
/* Whether one of the host's GPUs is of the gfx8 generation, such as Polaris. */
bool is_pre_vega(const js *gpu);
/* Whether the driver's library reads PRE_VEGA_SWITCH: true, false, or NULL if that is unknown. */
js *rocm_reads_switch(const char *library);

#endif
