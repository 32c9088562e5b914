/* A kernel that has its arguments, and can be launched again and again. */
#ifndef CLPROBE_WORKER_LAUNCH_BOUND_KERNEL_H
#define CLPROBE_WORKER_LAUNCH_BOUND_KERNEL_H

#include "worker/launch/argument.h"

struct bound_kernel {
    /* The order's fields. */
    const js *spec;
    cl_command_queue queue;
    cl_kernel kernel;
    struct argument *arguments;
    size_t argument_count;
    /* The device has the contents of the arguments that do not change. */
    bool is_loaded;
};

/* Gives the arguments their first contents, but leaves their guard zones alone. */
bool bound_kernel_restore(struct bound_kernel *bound);
/* Waits for the end. The event is the caller's to release if it is not NULL. */
bool bound_kernel_launch(const struct bound_kernel *bound, cl_event *event);
bool bound_kernel_check_guards(const struct bound_kernel *bound);

#endif
