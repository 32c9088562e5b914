/* Which of the machine's GPUs is which OpenCL device, and what keeps the others from being one. */
#ifndef CLPROBE_DOCTOR_GPUS_H
#define CLPROBE_DOCTOR_GPUS_H

#include "doctor/facts.h"

enum {
    VENDOR_AMD = 0x1002,
    VENDOR_NVIDIA = 0x10DE,
    VENDOR_INTEL = 0x8086,
    /* WSL shows every GPU as Microsoft's. */
    VENDOR_MICROSOFT = 0x1414
};

/* GPUs that the same drivers serve. */
struct gpu_family {
    const char *name;
    uint64_t vendor_id;
    /* Kernel drivers, for GPUs that are not on PCI. */
    const char *kernel_drivers;
    enum package package;
    /* Its name in RUSTICL_ENABLE, or NULL where rusticl is not the driver to suggest. */
    const char *rusticl_name;
};

/* NULL for the display chips of servers and virtual machines, which cannot compute. */
const struct gpu_family *family_of(const struct report *report, const struct gpu *gpu);
/* Whether the GPU is of AMD's gfx8 generation, such as Polaris. */
bool is_pre_vega(const struct gpu *gpu);
bool has_gpu_device(const struct report *report);
/* A wildcard for the device's PCI address, or NULL if the driver gives none. */
char *pci_address_pattern(const js *device);
/* Sets `matched_by` and `device` in each of the host's GPUs. The rest need that done. */
void match_gpus(struct report *report);
/* How many of the family's GPUs are devices, if no two devices without an address are the same. */
size_t most_gpus_offered(const struct report *report, const struct gpu_family *family);
/* How many of the family's GPUs are devices. */
size_t count_matched(const struct report *report, const struct gpu_family *family);

/* What stands between a GPU and its being a device, in the order in which it is looked for. */
enum gpu_blocker {
    /* The GPU is a device, cannot compute, or is left out on purpose. */
    BLOCKER_NONE,
    /* The container or sandbox was not given the GPU. */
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

enum gpu_blocker blocker_of(const struct report *report, const struct gpu *gpu);
/* The first GPU with that blocker, or NULL. */
const struct gpu *gpu_with_blocker(const struct report *report, enum gpu_blocker blocker);
bool any_gpu_is_missing(const struct report *report);
/* Whether the finding is about what is in the way of the GPU at that address. */
bool is_blocker(const struct report *report, const struct finding *cause, const char *address);

/* Whether the host has a device node whose path matches. */
bool has_node(const struct report *report, const char *pattern);
/* The variable that is set and limits the family's devices, or NULL. */
const char *hiding_variable(const struct report *report, const struct gpu_family *family);
/* The library of a driver for the family that programs cannot use, or NULL. */
const char *unusable_driver(const struct report *report, const struct gpu_family *family);
/* Whether the platform is rusticl, and has not faulted. */
bool is_rusticl(const struct report *report, js *platform);

#endif
