/* How the tracer describes a launch that is being recorded. clprobe reads it from the application's
 * memory, so a pointer is a number here. */
#ifndef CLPROBE_TRACE_TRACER_LAUNCH_LAYOUT_H
#define CLPROBE_TRACE_TRACER_LAUNCH_LAYOUT_H

#include "trace/tracer/activity_layout.h"

/* Memory is hashed in chunks, by XXH3 with 128 bits, so that only new chunks need to travel. */
enum { CAPTURED_CHUNK_SIZE = 1 << 16, CAPTURED_DIGEST_SIZE = 16 };

/* Why a launch cannot be recorded. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_SVM,
    OBSTACLE_PIPE,
    OBSTACLE_DEVICE_QUEUE,
    OBSTACLE_UNSEEN_ARGUMENT,
    OBSTACLE_RELEASED_ARGUMENT,
    OBSTACLE_UNUSUAL_IMAGE,
    OBSTACLE_SHARED_IMAGE,
    OBSTACLE_SILENT_DRIVER,
    OBSTACLE_UNREADABLE_MEMORY,
    OBSTACLE_NO_ROOM,
    OBSTACLE_BACKLOG,
    OBSTACLE_COUNT
};

/* CAPTURED_NOTHING is a size without a value: local memory, or a null buffer. */
enum captured_kind { CAPTURED_VALUE, CAPTURED_NOTHING, CAPTURED_MEMORY, CAPTURED_SAMPLER };

/* One argument of the kernel. */
struct captured_argument {
    uint64_t kind;
    uint64_t size;
    /* Where a value starts among the values, or the index of a memory. */
    uint64_t source;
    /* Where a buffer starts in its memory. */
    uint64_t offset;
    /* A sampler's, as clCreateSampler takes them. */
    uint32_t normalized;
    uint32_t addressing;
    uint32_t filter;
};

/* An image, or a stretch of a buffer that one or more arguments cover. */
struct captured_memory {
    uint64_t size;
    /* CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE. */
    uint32_t access;
    /* OpenCL's constants, which are 0 for a buffer. */
    uint32_t image_type;
    uint32_t channel_order;
    uint32_t channel_type;
    /* An image's, as clEnqueueReadImage takes it. */
    uint64_t region[3];
};

/*
 * What an EVENT_LAUNCH points to. Each question costs the application two switches of process, so
 * this has all that is always needed. With an obstacle, it has no arguments and no memories.
 */
struct captured_launch {
    uint64_t obstacle;
    uint64_t kernel;
    uint64_t program;
    uint64_t device;
    /* It may be cut. */
    char name[KERNEL_NAME_ROOM];
    struct launch_sizes sizes;
    uint64_t offset[3];
    uint32_t has_local;
    uint32_t has_offset;
    /* The addresses of three arrays, each with its count. */
    uint64_t arguments;
    uint64_t argument_count;
    uint64_t memories;
    uint64_t memory_count;
    uint64_t values;
    uint64_t value_bytes;
};

static inline uint64_t captured_digests_size(uint64_t size)
{
    return (size + CAPTURED_CHUNK_SIZE - 1) / CAPTURED_CHUNK_SIZE * CAPTURED_DIGEST_SIZE;
}

#endif
