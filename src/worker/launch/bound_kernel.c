#include "worker/launch/bound_kernel.h"

#include "worker/launch/guards.h"

bool bound_kernel_restore(struct bound_kernel *bound)
{
    for (size_t i = 0; i < bound->argument_count; i++)
        if (!(bound->is_loaded && js_flag(bound->arguments[i].spec, "unchanging")) &&
            !argument_write(&bound->arguments[i], bound->queue))
            return false;
    bound->is_loaded = true;
    return true;
}

/* NULL if the order leaves these sizes to the driver. */
static const size_t *range(const js *list, size_t sizes[3])
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = js_size_at(list, i, 0);
    return js_count(list) ? sizes : NULL;
}

bool bound_kernel_launch(const struct bound_kernel *bound, cl_event *event)
{
    size_t global[3];
    size_t local[3];
    size_t offset[3];
    const js *spec = bound->spec;
    *event = NULL;
    if (!succeeded(CALL(clEnqueueNDRangeKernel, bound->queue, bound->kernel,
                        (cl_uint)js_count(js_get(spec, "global")),
                        range(js_get(spec, "offset"), offset),
                        range(js_get(spec, "global"), global), range(js_get(spec, "local"), local),
                        0, NULL, event)) ||
        !succeeded(CALL(clFinish, bound->queue)))
        return false;
    /* A kernel that failed on the device can leave clFinish content. */
    cl_int state = CL_COMPLETE;
    return CALL(clGetEventInfo, *event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                NULL) != CL_SUCCESS ||
           state >= 0 || succeeded(state);
}

bool bound_kernel_check_guards(const struct bound_kernel *bound)
{
    for (size_t i = 0; i < bound->argument_count; i++)
        if (!guards_check(&bound->arguments[i], bound->queue))
            return false;
    return true;
}
