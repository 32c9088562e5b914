/* Kernels that build, and that need more than the device can launch. */
#ifndef CLPROBE_COMPILE_KERNELS_KERNELS_H
#define CLPROBE_COMPILE_KERNELS_KERNELS_H

#include "model/kernel.h"
#include "model/report.h"
#include "source/files/program.h"

struct excess {
    const struct kernel *kernel;
    /* That of its hint. */
    const char *code;
    char *message;
};

struct excesses {
    struct excess *items;
    size_t count;
};

/* They borrow from the kernels, which must be sorted. The program may be NULL. */
struct excesses find_excesses(struct kernels *kernels, const struct program *program,
                              const struct device *device);
void excesses_free(struct excesses *excesses);
/* The message for a kernel that needs so many bytes; NULL if they may fit. */
char *describe_local_excess(const struct device *device, const char *kernel, uint64_t needed,
                            bool at_least);
/* False if that is unknown. */
bool device_lacks_images(const struct device *device);

#endif
