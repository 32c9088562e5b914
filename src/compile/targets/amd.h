/* The targets that are AMD's GPUs, by way of its compiler comgr. */
#ifndef CLPROBE_COMPILE_TARGETS_AMD_H
#define CLPROBE_COMPILE_TARGETS_AMD_H

#include "compile/targets/target.h"

extern const struct family amd_family;

#endif
