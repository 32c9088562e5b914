/* Which of the machine's GPUs is which OpenCL device. */
#ifndef CLPROBE_DOCTOR_GPUS_H
#define CLPROBE_DOCTOR_GPUS_H

#include "model/report.h"
#include "opencl/known.h"

enum {
    VENDOR_AMD = 0x1002,
    VENDOR_NVIDIA = 0x10DE,
    VENDOR_INTEL = 0x8086,
    /* WSL shows every GPU as Microsoft's. */
    VENDOR_MICROSOFT = 0x1414
};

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
const struct gpu_family *family_of(const struct report *report, const js *gpu);
bool has_gpu_device(const struct report *report);
/* A wildcard for the device's PCI address, or NULL if the driver gives none. */
char *pci_address_pattern(const js *device);
/* Sets `matched_by` and `device` in each of the host's GPUs. The rest need that done. */
void match_gpus(struct report *report);
/* How many of the family's GPUs are devices, if no two devices without an address are the same. */
size_t most_gpus_offered(const struct report *report, const struct gpu_family *family);
/* Whether it could compute, and is no device. */
bool gpu_is_unserved(const struct report *report, const js *gpu);
/* How many of the family's GPUs are matched in that way, or in any for NULL. */
size_t count_matched(const struct report *report, const struct gpu_family *family, const char *way);

#endif
