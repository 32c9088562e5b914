/* The order by which a worker launches a kernel, and the records that it sends back. */
#ifndef CLPROBE_MODEL_LAUNCH_H
#define CLPROBE_MODEL_LAUNCH_H

#include "model/build_order.h"
#include "model/run.h"

#define HOST_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

enum argument_kind {
    ARGUMENT_VALUE,
    ARGUMENT_BUFFER,
    ARGUMENT_NULL,
    ARGUMENT_LOCAL,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
    /* Coarse-grained shared virtual memory, which every device with SVM has. */
    ARGUMENT_SVM,
    /* The buffer or the image of an earlier argument. */
    ARGUMENT_ALIAS,
};

/* What the kernel is likely to take the bytes of a guard zone for. */
enum guard_contents { GUARD_ANYTHING, GUARD_INTEGERS, GUARD_FLOATS };

/* An image's size, and OpenCL's constants for the rest. */
struct launch_image {
    unsigned type;
    unsigned channel_order;
    unsigned channel_type;
    unsigned flags;
    struct range extent;
    /* The device lacks clCreateImage. */
    bool before_1_2;
};

/* The parameters of clCreateSampler. */
struct launch_sampler {
    bool normalized;
    unsigned addressing;
    unsigned filter;
};

/* One argument of a launch. */
struct launch_argument {
    char *name;
    enum argument_kind kind;
    size_t size;
    /* The first contents, which repeat to fill the size. */
    struct slice pattern;
    bool read_back;
    /* The search for overruns watches the arguments that the kernel may write. */
    bool writable;
    /* A repeated launch need not write the contents again. */
    bool unchanging;
    /* The bytes of the guard zone on each side of a buffer, or 0. */
    size_t guard;
    enum guard_contents guard_contents;
    /* If not 0, shared memory starts with the host's pointer to this byte of itself. */
    size_t points_to;
    /* For an alias: the index of that argument. */
    size_t owner;
    /* If it has a length, the kernel gets only this part of the buffer. */
    struct slice view;
    struct launch_image image;
    struct launch_sampler sampler;
};

/* Asks for `count` work-groups, as large as the three limits and the kernel's own allow. */
struct group_request {
    size_t count;
    size_t most_items;
    size_t most_width;
    size_t most_height;
    /* Disregard the kernel's own limit. */
    bool beyond_kernel;
};

/* A kernel with its arguments and its work-items. Its keys join those that name the device. */
struct launch_order {
    struct program_spec program;
    char *kernel;
    struct launch_argument *arguments;
    size_t argument_count;
    struct range global;
    struct range local;
    struct range offset;
    /* If it has a count, it takes the place of the global and the local size. */
    struct group_request groups;
    /* The timed launches after a warm-up, or 0 for a single launch. */
    uint64_t repeat;
    /* Launch again with other bytes in the guard zones, to find the reads among the overruns. */
    bool finds_reads;
    /* Tell where each buffer is, so that the addresses in a simulator's reports can be named. */
    bool tells_addresses;
    /* If not 0, launch again after this pause, and send the stamps of both launches. */
    unsigned pause_ms;
    /* If not 0, another kernel first leaves this word in local and private memory. */
    unsigned litter;
};

/* The device's four times for a launch, between the host's two. All are in nanoseconds. */
enum stamp {
    STAMP_BEFORE,
    STAMP_QUEUED,
    STAMP_SUBMIT,
    STAMP_START,
    STAMP_END,
    STAMP_AFTER,
    STAMP_COUNT
};

enum launch_news {
    /* The record is one of a build, or a failure. */
    NEWS_NONE,
    /* The launch enters the stage that `number` is. */
    NEWS_STAGE,
    /* The kernel took `number` nanoseconds. */
    NEWS_TIME,
    /* The record's bytes are STAMP_COUNT times of type uint64_t. */
    NEWS_STAMPS,
    /* The worker has chosen the sizes for a group_request. */
    NEWS_GROUPS,
    /* The rest are about an argument. The record's bytes are its contents from `number` on. */
    NEWS_OUTPUT,
    NEWS_OVERRUN,
    NEWS_UNGUARDED,
    /* The buffer's address is `number`. */
    NEWS_ADDRESS,
};

/* One piece of a worker's answer to a launch. It owns nothing. */
struct launch_record {
    enum launch_news news;
    size_t argument;
    uint64_t number;
    /* For NEWS_OVERRUN, as in struct overrun. */
    int64_t byte;
    bool is_read;
    /* For NEWS_GROUPS. */
    struct range global;
    struct range local;
    bool exceeds_kernel_limit;
};

extern const struct codec launch_order_codec, launch_record_codec;

#endif
