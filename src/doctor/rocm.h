/* What is particular to AMD's ROCm: where its releases lie, and how to tell them apart. */
#ifndef CLPROBE_DOCTOR_ROCM_H
#define CLPROBE_DOCTOR_ROCM_H

#include "util/list.h"

/* Adds the directories below the root that may hold its driver, the newest release's first. */
void rocm_directories(const char *root, struct list *directories);
/* The release that a path names, as major * 100 + minor; or 0. The path may be NULL. */
unsigned rocm_release(const char *path);

#endif
