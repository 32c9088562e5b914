/* What a traced process is doing right now. It lies in a file that the process has mapped, so
 * clprobe can read it after any death, and it costs the application no system call. */
#ifndef CLPROBE_TRACE_TRACER_ACTIVITY_LAYOUT_H
#define CLPROBE_TRACE_TRACER_ACTIVITY_LAYOUT_H

#include "trace/tracer/protocol.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_PENDING_CALLS = 256,
    MOST_PENDING_LAUNCHES = 256,
    /* Each wait for clprobe upsets how a driver's threads share the cores, so batches are large. */
    MOST_SPANS = 32768,
    KERNEL_NAME_ROOM = 256,
    DRIVER_NAME_ROOM = 1024
};

/* A call that has not returned. */
struct pending_call {
    /* Later calls have larger serials. 0 if the place is free. */
    _Atomic uint64_t serial;
    /* The dispatch table of the call's object, which tells the drivers apart. */
    uint64_t table;
    char function[FUNCTION_NAME_ROOM];
};

/* Launches of one kernel on one queue that are not known to have finished. */
struct pending_launch {
    uint64_t queue;
    uint64_t is_in_order;
    /* The handle_serial of the latest launch's kernel. */
    uint64_t kernel_serial;
    /* Launches are numbered from 1 in each process. */
    uint64_t first;
    uint64_t last;
    uint64_t count;
    struct launch_sizes {
        /* 0 if the sizes differ from launch to launch. */
        uint64_t dimensions;
        uint64_t global[3];
        /* Zeros if the driver chooses. */
        uint64_t local[3];
    } sizes;
    char kernel[KERNEL_NAME_ROOM];
};

enum span_kind { SPAN_KERNEL, SPAN_TRANSFER, SPAN_WAIT };

#define SPAN_IS_UNTIMED UINT64_MAX

/* A command or a wait that a profile has timed. */
struct timed_span {
    uint32_t kind;
    /* Tells a command's queue, or the thread that waits, from the others of its process. */
    uint32_t lane;
    uint64_t name;
    /* On the monotonic clock, which all processes share. */
    uint64_t start;
    uint64_t nanoseconds;
    uint64_t bytes;
};

/* The whole file. */
struct activity {
    /* The process holds a lock on the file from now until it ends. */
    _Atomic uint32_t is_attached;
    _Atomic uint32_t has_exited;
    /* Events and opened files that clprobe could not be told of. */
    _Atomic uint64_t losses;
    /* The driver that a loader is opening, or "". */
    char loading[DRIVER_NAME_ROOM];
    struct pending_call calls[MOST_PENDING_CALLS];
    /* Launches that found no room among the others. */
    uint64_t unlisted_launches;
    _Atomic uint64_t launch_count;
    struct pending_launch launches[MOST_PENDING_LAUNCHES];
    /* How many spans there have been. Each has its place by that count, modulo the room. */
    _Atomic uint64_t span_count;
    /* Only for a profile does clprobe give the file room for MOST_SPANS, and set this. */
    uint64_t has_spans;
    struct timed_span spans[];
};

static inline size_t activity_size(bool has_spans)
{
    return sizeof(struct activity) + (has_spans ? MOST_SPANS * sizeof(struct timed_span) : 0);
}

#endif
