/*
 * Records launches. It reads a launch's memory before and after, and normally waits for both, so
 * that the inputs are saved before the kernel can crash. Where a wait is not safe, the reads stay
 * in the queue around the launch, and are told later.
 */
#ifndef CLPROBE_TRACE_TRACER_RECORDER_H
#define CLPROBE_TRACE_TRACER_RECORDER_H

#include "trace/tracer/snapshot.h"

/* The parameters of clEnqueueNDRangeKernel, but for its event. */
struct launch_call {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global;
    const size_t *local;
    struct wait_list waits;
};

struct capture;

/* NULL if nothing more is to be recorded of the launch. It may give the call another wait list. */
struct capture *capture_begin(struct launch_call *call, const struct launch_sizes *sizes);
/*
 * Takes the driver's answer, and the launch's event. If the application is to get that event, it
 * may be replaced by a stand-in. Returns whether the launch is known to be over.
 */
bool capture_end(struct capture *capture, cl_int status, cl_event *event, bool is_applications);
/* Tells what the reads that were left in the queues have brought meanwhile. */
void recorder_catch_up(void);
/* The launch's event that a stand-in is for, or else the event itself. */
cl_event event_behind(cl_event event);

#endif
