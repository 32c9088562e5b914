/* A kernel that has its arguments, and can be launched again and again. */
#ifndef CLPROBE_WORKER_LAUNCH_BOUND_KERNEL_H
#define CLPROBE_WORKER_LAUNCH_BOUND_KERNEL_H

#include "worker/launch/argument.h"

/* The objects that stand for a launch order. */
struct bound_kernel {
    struct launch_order order;
    const struct device_handles *handles;
    cl_command_queue queue;
    cl_kernel kernel;
    struct argument *arguments;
    size_t argument_count;
    /* The device has the contents of the arguments that do not change. */
    bool is_loaded;
};

/* Gives the arguments their first contents, but leaves their guard zones alone. */
bool bound_kernel_restore(struct bound_kernel *bound);
/* Waits for the kernel's end. The event is the caller's to release if it is not NULL. */
bool bound_kernel_launch(const struct bound_kernel *bound, cl_event *event);
bool bound_kernel_check_guards(const struct bound_kernel *bound);

/* Fills the device's local and private memory with the order's litter, as far as it can. */
void litter_device(const struct bound_kernel *bound);
/* Sends the address of each buffer. */
bool addresses_send(const struct bound_kernel *bound);
/* Launches again with other fills, for the overruns that the usual fill cannot show: reads, and
 * updates that left the fill as it was. The kernel must have run with the usual fill. */
bool overruns_search(struct bound_kernel *bound);

#endif
