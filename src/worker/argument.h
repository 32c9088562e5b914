/* One kernel argument on the device: its memory, its guard zones, and its contents. */
#ifndef CLPROBE_WORKER_ARGUMENT_H
#define CLPROBE_WORKER_ARGUMENT_H

#include "worker/api.h"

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
    bool overrun_sent;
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
/* Sends a record the first time that the kernel has written in a guard zone. */
bool argument_check_guards(struct argument *argument, cl_command_queue queue);
bool argument_send(const struct argument *argument, cl_command_queue queue);
void argument_release(const struct argument *argument);

#endif
