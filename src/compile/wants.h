/* What is wanted of a build besides its verdict, its diagnostics and its kernels' names. */
#ifndef CLPROBE_COMPILE_WANTS_H
#define CLPROBE_COMPILE_WANTS_H

#include <stdbool.h>

struct build_wants {
    bool signatures;
    bool resources;
    /* Only the list of kernels matters, so optimisation may be skipped. */
    bool list_only;
    bool binary;
    bool assembly;
    /* A launch will follow, so the worker keeps the program. */
    bool launch;
    /* Something will rely on the list of headers. */
    bool dependencies;
    /* The exact text that the compiler was given. */
    bool source;
};

#endif
