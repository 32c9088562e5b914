/* Whether a kernel tells its work-items apart along one axis only, by the program's text. */
#ifndef CLPROBE_SOURCE_AXES_H
#define CLPROBE_SOURCE_AXES_H

#include "source/program.h"

/* All functions and macros count, but not the other kernels. False if the text does not show it. */
bool uses_one_axis(const struct program *program, const char *kernel);

#endif
