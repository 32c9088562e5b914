/* Holds a launch against what a device and a kernel allow. The callers choose the words. */
#ifndef CLPROBE_DEVICE_LIMITS_H
#define CLPROBE_DEVICE_LIMITS_H

#include "model/report.h"

enum { LAUNCH_AXES = 3 };

/* What one launch asks of a device. */
struct launch_needs {
    size_t axes;
    uint64_t global[LAUNCH_AXES];
    uint64_t offset[LAUNCH_AXES];
    bool has_local;
    uint64_t local[LAUNCH_AXES];
    /* The kernel's reqd_work_group_size and its own limit on a group. 0 where there is none. */
    uint64_t required[LAUNCH_AXES];
    uint64_t kernel_group_limit;
    uint64_t local_memory;
    /* The options that the program was built with. */
    const char *options;
};

/* Each is a bit, and they are checked in this order. */
enum limit {
    LIMIT_NONE = 0,
    LIMIT_EMPTY_AXIS = 1,
    LIMIT_AXIS_REACH = 2,
    LIMIT_TOTAL_REACH = 4,
    LIMIT_REQUIRED_GROUP = 8,
    LIMIT_EMPTY_GROUP = 16,
    LIMIT_GROUP_AXIS = 32,
    LIMIT_DEVICE_GROUP = 64,
    LIMIT_EVEN_GROUPS = 128,
    LIMIT_KERNEL_GROUP = 256,
    LIMIT_LOCAL_MEMORY = 512,
};

enum {
    LIMITS_OF_GROUP_SIZE = LIMIT_GROUP_AXIS | LIMIT_DEVICE_GROUP | LIMIT_KERNEL_GROUP,
    LIMITS_ALL = 2 * LIMIT_LOCAL_MEMORY - 1,
};

/* A limit that a launch breaks, and by how much. */
struct violation {
    enum limit limit;
    /* For a limit on one axis. */
    size_t axis;
    /* For LIMIT_EVEN_GROUPS, these are the global and the local size. */
    uint64_t asked;
    uint64_t allowed;
};

/* The first of those limits that the launch breaks. A limit that is not known is not broken. */
struct violation launch_violation(const js *device, const struct launch_needs *needs,
                                  unsigned limits);
/* A kernel's answer to CL_KERNEL_WORK_GROUP_SIZE, or 0 if its driver launches more than that. */
uint64_t trusted_group_limit(const struct device *device, uint64_t answer);

#endif
