/* Intel's GPUs, through libocloc. */
#ifndef CLPROBE_COMPILE_TARGETS_INTEL_H
#define CLPROBE_COMPILE_TARGETS_INTEL_H

#include "compile/targets/target.h"

extern const struct family intel_family;

#endif
