/* A build's kernels, on standard output. */
#ifndef CLPROBE_RENDER_BUILD_KERNELS_H
#define CLPROBE_RENDER_BUILD_KERNELS_H

#include "base/js.h"

enum kernel_view { KERNEL_ARITIES, KERNEL_SIGNATURES, KERNEL_RESOURCES };

void render_kernels(const js *kernels, enum kernel_view view, size_t indent);
/* Such as "2 arguments". */
void put_arity(const js *kernel);

#endif
