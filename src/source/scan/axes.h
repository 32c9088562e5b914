/* Along which axes a kernel tells its work-items apart, by the program's text. */
#ifndef CLPROBE_SOURCE_SCAN_AXES_H
#define CLPROBE_SOURCE_SCAN_AXES_H

#include "source/files/program.h"

/* All functions and macros count, but not the other kernels. Both are false for a binary. */
struct axis_use {
    bool only_first;
    /* The kernel's own body asks for the second. */
    bool second;
};

struct axis_use find_axis_use(const struct program *program, const char *kernel);

#endif
