/* The hooks that launch a kernel, or create several. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/handles.h"
#include "trace/tracer/kernel_values.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/profiler.h"
#include "trace/tracer/recorder.h"
#include "trace/tracer/settings.h"

static cl_int hook_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                            cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !kernels ? count : &own_count;
    cl_int status = CL_SUCCESS;
    PASS_ON(status, clCreateKernelsInProgram, program, program, room, kernels, count);
    if (status != CL_SUCCESS)
        report_failure(EVENT_OF(clCreateKernelsInProgram, NUMBER(program), room), status);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++) {
        kernel_created(kernels[i], NUMBER(program), NULL);
        kernel_values_start(kernels[i], NULL);
    }
    return status;
}

static struct launch_sizes sizes_of(const struct launch_call *call)
{
    struct launch_sizes sizes = {.dimensions =
                                     call->global && call->dimensions <= 3 ? call->dimensions : 0};
    for (size_t i = 0; i < sizes.dimensions; i++) {
        sizes.global[i] = call->global[i];
        sizes.local[i] = call->local ? call->local[i] : 0;
    }
    return sizes;
}

static cl_int pass_on(const struct launch_call *call, bool is_task, cl_event *event)
{
    const cl_icd_dispatch *next = next_for(call->queue);
    const struct wait_list *waits = &call->waits;
    return is_task
               ? next->clEnqueueTask(call->queue, call->kernel, waits->count, waits->events, event)
               : next->clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions,
                                              call->offset, call->global, call->local, waits->count,
                                              waits->events, event);
}

/* A kernel may crash before its launch returns, so the launch is noted first. But a handle that is
 * not held may be no kernel at all, and is noted only once the driver has taken it. */
static cl_int launch(struct launch_call call, bool is_task, cl_event *event)
{
    const size_t place =
        call_begins(is_task ? "clEnqueueTask" : "clEnqueueNDRangeKernel", call.queue);
    const struct launch_sizes sizes = sizes_of(&call);
    const enum handle_state state = handle_state(HANDLE_KERNEL, call.kernel);
    struct capture *capture = settings.launches ? capture_begin(&call, &sizes) : NULL;
    uint64_t number = state == HANDLE_HELD ? launches_add(call.queue, call.kernel, &sizes) : 0;
    struct timed_call timed = {.may_give_event = !capture};
    cl_event *given = event || !(capture || settings.profile) ? event : &timed.own_event;

    const cl_int status = pass_on(&call, is_task, given);
    if (status != CL_SUCCESS)
        launches_withdraw(number);
    else if (state == HANDLE_UNKNOWN)
        number = launches_add(call.queue, call.kernel, &sizes);
    if (status == CL_SUCCESS && settings.profile)
        profile_kernel(&timed, call.queue, call.kernel, given);
    const bool is_over = capture && capture_end(capture, status, given, event != NULL);
    if (status == CL_SUCCESS && number)
        launches_note_event(is_over ? given : event, call.queue, number, true);
    if (is_over)
        launches_events_finished(1, given);
    if (status == CL_SUCCESS && timed.own_event)
        next_for(call.queue)->clReleaseEvent(timed.own_event);
    call_returns(place);
    return status;
}

static cl_int hook_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                          cl_uint dimensions, size_array offset, size_array global,
                                          size_array local, cl_uint count, const cl_event *waits,
                                          cl_event *event)
{
    const struct launch_call call = {queue,  kernel, dimensions,    offset,
                                     global, local,  {count, waits}};
    const cl_int status = launch(call, false, event);
    if (status != CL_SUCCESS)
        report_failure(EVENT_OF(clEnqueueNDRangeKernel, NUMBER(queue), NUMBER(kernel), dimensions,
                                NUMBER(offset), NUMBER(global), NUMBER(local), count, NUMBER(waits),
                                NUMBER(event)),
                       status);
    return status;
}

static cl_int hook_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                                 const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    const struct launch_call call = {queue, kernel, 1, NULL, &one, &one, {count, waits}};
    const cl_int status = launch(call, true, event);
    if (status != CL_SUCCESS)
        report_failure(EVENT_OF(clEnqueueTask, NUMBER(queue), NUMBER(kernel), count, NUMBER(waits),
                                NUMBER(event)),
                       status);
    return status;
}

void install_kernel_hooks(cl_icd_dispatch *table, size_t entries)
{
    INSTALL(table, entries, clCreateKernelsInProgram)
    INSTALL(table, entries, clEnqueueNDRangeKernel)
    INSTALL(table, entries, clEnqueueTask)
}
