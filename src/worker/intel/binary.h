/* Reads what Intel's compiler makes: SPIR-V, and zebin, which is a kind of ELF. */
#ifndef CLPROBE_WORKER_INTEL_BINARY_H
#define CLPROBE_WORKER_INTEL_BINARY_H

#include "base/list.h"

struct zebin {
    /* The YAML of the section .ze_info, which a program without kernels lacks. */
    struct text info;
    /* The symbols that neither it nor the runtime defines. */
    struct list undefined;
};

/* False if it is something else. Free it either way. */
bool zebin_read(const struct text *binary, struct zebin *zebin);
void zebin_free(struct zebin *zebin);
/* Adds the names that a module defines for others. */
void spirv_exports(const struct text *module, struct list *names);

#endif
