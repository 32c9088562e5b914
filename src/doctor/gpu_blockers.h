/* What stands between a GPU and its being an OpenCL device. */
#ifndef CLPROBE_DOCTOR_GPU_BLOCKERS_H
#define CLPROBE_DOCTOR_GPU_BLOCKERS_H

#include "doctor/gpus.h"

/* In the order in which they are looked for. */
enum gpu_blocker {
    /* It is a device, cannot compute, or is left out on purpose. */
    BLOCKER_NONE,
    /* The container or sandbox was not given it. */
    BLOCKER_NOT_PASSED,
    BLOCKER_KERNEL_DRIVER,
    BLOCKER_PERMISSION,
    /* Its driver is there, and fails or is not registered. */
    BLOCKER_DRIVER_UNUSABLE,
    BLOCKER_VARIABLE,
    BLOCKER_UVM,
    /* ROCm may offer it once a variable is set. */
    BLOCKER_PRE_VEGA,
    BLOCKER_RUSTICL,
    BLOCKER_NO_DRIVER,
    BLOCKER_UNKNOWN,
};

enum gpu_blocker blocker_of(const struct report *report, const js *gpu);
/* The first GPU with that obstacle, or NULL. */
const js *gpu_with_blocker(const struct report *report, enum gpu_blocker blocker);
bool any_gpu_is_missing(const struct report *report);
/* Whether the finding is about what is in the way of the GPU that the other one misses. */
bool is_blocker(const struct report *report, const js *cause, const js *gpu_finding);

/* Whether the host has a device node whose path matches. */
bool has_node(const struct report *report, const char *pattern);
/* The variable that is set and limits the family's devices, or NULL. */
const char *hiding_variable(const struct report *report, const struct gpu_family *family);
/* The library of a driver for the family that programs cannot use, or NULL. */
const char *unusable_driver(const struct report *report, const struct gpu_family *family);
bool is_rusticl(const struct report *report, const js *platform);

#endif
