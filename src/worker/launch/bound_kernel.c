#include "worker/launch/bound_kernel.h"

bool bound_kernel_restore(struct bound_kernel *bound)
{
    EACH (argument, bound->arguments, bound->argument_count)
        if (!(bound->is_loaded && argument->spec->unchanging) && !argument_write(argument))
            return false;
    bound->is_loaded = true;
    return true;
}

/* NULL leaves the sizes to the driver. */
static const size_t *sizes_of(const struct range *range)
{
    return range->axes ? range->sizes : NULL;
}

bool bound_kernel_launch(const struct bound_kernel *bound, cl_event *event)
{
    const struct launch_order *order = &bound->order;
    *event = NULL;
    if (!succeeded(CALL(clEnqueueNDRangeKernel, bound->queue, bound->kernel,
                        (cl_uint)order->global.axes, sizes_of(&order->offset),
                        sizes_of(&order->global), sizes_of(&order->local), 0, NULL, event)) ||
        !succeeded(CALL(clFinish, bound->queue)))
        return false;
    /* clFinish can succeed although the kernel has failed on the device. */
    cl_int state = CL_COMPLETE;
    return CALL(clGetEventInfo, *event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                NULL) != CL_SUCCESS ||
           state >= 0 || succeeded(state);
}

bool bound_kernel_check_guards(const struct bound_kernel *bound)
{
    EACH (argument, bound->arguments, bound->argument_count)
        if (!guards_check(argument))
            return false;
    return true;
}
