/* Remembers which arguments of each held kernel have been set, which OpenCL cannot be asked. */
#ifndef CLPROBE_TRACE_TRACER_ARGUMENTS_H
#define CLPROBE_TRACE_TRACER_ARGUMENTS_H

#include <stdint.h>

/* For a new kernel. `original` is the one that it is a clone of, or NULL. */
void arguments_start(const void *kernel, const void *original);
void arguments_note(const void *kernel, uint32_t index);
/* One bit per argument, from the low bit of the first byte. NULL if the kernel is not held. */
uint8_t *arguments_set(const void *kernel);

#endif
