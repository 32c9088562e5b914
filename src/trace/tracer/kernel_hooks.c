/* The hooks that launch a kernel, or create several. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/pending_launches.h"

static cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                            cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !kernels ? count : &own_count;
    cl_int status = CL_SUCCESS;
    PASS_ON(status, clCreateKernelsInProgram, program, program, room, kernels, count);
    if (status != CL_SUCCESS)
        report_failure(EVENT_OF(clCreateKernelsInProgram, NUMBER(program), room), status);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        kernel_created(kernels[i], NUMBER(program), NULL);
    return status;
}

static struct launch_sizes sizes_of(cl_uint dimensions, const size_t *global, const size_t *local)
{
    struct launch_sizes sizes = {.dimensions = global && dimensions <= 3 ? dimensions : 0};
    for (size_t i = 0; i < sizes.dimensions; i++) {
        sizes.global[i] = global[i];
        sizes.local[i] = local ? local[i] : 0;
    }
    return sizes;
}

/* A kernel may crash before its launch returns, so the launch is noted first. But a handle that is
 * not held may be no kernel at all, and is noted only once the driver has taken it. */
static uint64_t launch_begins(cl_command_queue queue, cl_kernel kernel,
                              const struct launch_sizes *sizes)
{
    return handle_state(HANDLE_KERNEL, kernel) == HANDLE_HELD ? launches_add(queue, kernel, sizes)
                                                              : 0;
}

static void launch_returns(uint64_t number, cl_int status, cl_command_queue queue, cl_kernel kernel,
                           const struct launch_sizes *sizes, const cl_event *event)
{
    if (status != CL_SUCCESS)
        launches_withdraw(number);
    else if (number || handle_state(HANDLE_KERNEL, kernel) == HANDLE_UNKNOWN)
        launches_note_event(event, queue, number ? number : launches_add(queue, kernel, sizes),
                            true);
}

#define LAUNCHING_HOOK(name, queue, kernel, sizes, n, ...)                            \
    static cl_int hook_##name(EACH_##n(AS_PARAMETER, __VA_ARGS__))                    \
    {                                                                                 \
        const struct launch_sizes own_sizes = sizes;                                  \
        const uint64_t number = launch_begins(queue, kernel, &own_sizes);             \
        cl_int status = CL_SUCCESS;                                                   \
        PASS_ON(status, name, queue, EACH_##n(AS_ARGUMENT, __VA_ARGS__));             \
        launch_returns(number, status, queue, kernel, &own_sizes, a1);                \
        if (status != CL_SUCCESS)                                                     \
            report_failure(EVENT_OF(name, EACH_##n(AS_NUMBER, __VA_ARGS__)), status); \
        return status;                                                                \
    }

static const size_t one = 1;

LAUNCHING_HOOK(clEnqueueNDRangeKernel, a9, a8, sizes_of(a7, a5, a4), 9, cl_command_queue, cl_kernel,
               cl_uint, size_array, size_array, size_array, WAITS)
LAUNCHING_HOOK(clEnqueueTask, a5, a4, sizes_of(1, &one, &one), 5, cl_command_queue, cl_kernel,
               WAITS)

void install_kernel_hooks(cl_icd_dispatch *table, size_t entries)
{
    INSTALL(table, entries, clCreateKernelsInProgram)
    INSTALL(table, entries, clEnqueueNDRangeKernel)
    INSTALL(table, entries, clEnqueueTask)
}
