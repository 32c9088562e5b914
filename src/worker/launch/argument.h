/* One kernel argument on the device: its memory and its contents. */
#ifndef CLPROBE_WORKER_LAUNCH_ARGUMENT_H
#define CLPROBE_WORKER_LAUNCH_ARGUMENT_H

#include "worker/driver/api.h"

/* What the guard zones hold. The usual fill reads as large positive numbers. Any change to a number
 * shows with one of them. */
enum fill { FILL_USUAL, FILL_NEGATIVE, FILL_ZEROS, FILL_ONES, FILL_COUNT };

struct argument {
    const js *spec;
    cl_uint index;
    /* The initial contents, repeated to fill `size`. */
    const char *pattern;
    size_t pattern_length;
    size_t size;
    /* Bytes on each side of a buffer; 0 without guards. */
    size_t guard;
    /* What the kernel is likely to take the guards' bytes for. */
    enum { HOLDS_ANYTHING, HOLDS_INTEGERS, HOLDS_FLOATS } holds;
    enum fill fill;
    bool is_overrun;
    /* The allocation, and the part of it that the kernel gets, where those differ. */
    cl_mem backing;
    cl_mem memory;
    cl_sampler sampler;
    /* Shared virtual memory, and the context that it is from. */
    void *shared;
    cl_context context;
};

bool argument_create(struct argument *argument, const struct order *order, cl_context context);
bool argument_bind(const struct argument *argument, cl_kernel kernel);
bool argument_write(const struct argument *argument, cl_command_queue queue);
typedef void piece_reader(void *context, size_t at, const char *bytes, size_t length);
/* Hands over a buffer or an image in order, in pieces that start at multiples of 8 MiB. */
bool argument_read(const struct argument *argument, cl_command_queue queue, piece_reader *reader,
                   void *context);
/* Sends the contents, if the order asks for them. */
bool argument_send(struct argument *argument, cl_command_queue queue);
void argument_release(const struct argument *argument);

#endif
