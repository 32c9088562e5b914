/* What both libraries inside an application need of the compiler. */
#ifndef CLPROBE_TRACE_TRACER_BASICS_H
#define CLPROBE_TRACE_TRACER_BASICS_H

#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

/* clprobe and the dynamic linker give addresses as numbers. */
static inline void *pointer_from(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): it was one */
}

#endif
