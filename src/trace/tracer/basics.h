/* What both libraries inside an application need of the compiler. */
#ifndef CLPROBE_TRACE_TRACER_BASICS_H
#define CLPROBE_TRACE_TRACER_BASICS_H

#include <stdint.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

/* clprobe and the dynamic linker give addresses as numbers. */
static inline void *pointer_from(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): it was one */
}

static inline uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
