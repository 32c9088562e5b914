/* A SPIR-V module made from nothing, so that trying one needs no compiler. */
#ifndef CLPROBE_RUN_SMOKE_SPIRV_MODULE_H
#define CLPROBE_RUN_SMOKE_SPIRV_MODULE_H

#include "base/text.h"

/*
 * Adds a module of SPIR-V 1.minor whose one kernel does out[i] = in[i] * 3 + 7 on uints.
 * `wide` is for a device with 64-bit addresses.
 */
void spirv_module(struct text *module, const char *kernel, unsigned minor, bool wide);

#endif
