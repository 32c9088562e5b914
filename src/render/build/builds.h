/* The results of build and kernels: diagnostics, kernels, and a verdict or a matrix. */
#ifndef CLPROBE_RENDER_BUILD_BUILDS_H
#define CLPROBE_RENDER_BUILD_BUILDS_H

#include "render/build/diagnostics.h"
#include "render/build/kernels.h"

struct build_view {
    struct diagnostic_view diagnostics;
    enum kernel_view kernels;
    bool each;
    /* Standard output is taken by JSON or by another command's results. */
    bool diagnostics_only;
};

void render_builds(const struct report *report, const struct build_view *view);

#endif
