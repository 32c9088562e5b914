/* Launches one kernel: the path that both `smoke` and `run` take. */
#include "os/console.h"
#include "os/system.h"
#include "worker/launch/bound_kernel.h"

static void enter_stage(enum run_stage stage)
{
    send_news((struct launch_record){NEWS_STAGE, .number = stage}, NULL, 0);
}

/* rusticl 22 has no clock, and numbers an event's stages 0 to 3 instead. */
static void send_time(cl_event event)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start,
             NULL) == CL_SUCCESS &&
        CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ==
            CL_SUCCESS &&
        end > start + 1)
        send_news((struct launch_record){NEWS_TIME, .number = end - start}, NULL, 0);
}

static bool send_stamps(cl_event event, double before, double after)
{
    uint64_t stamps[STAMP_COUNT] = {
        [STAMP_BEFORE] = (uint64_t)(before * 1e9), [STAMP_AFTER] = (uint64_t)(after * 1e9)};
    for (enum stamp stamp = STAMP_QUEUED; stamp <= STAMP_END; stamp++)
        if (!succeeded(CALL(clGetEventProfilingInfo, event,
                            CL_PROFILING_COMMAND_QUEUED + stamp - STAMP_QUEUED, sizeof *stamps,
                            &stamps[stamp], NULL)))
            return false;
    send_news((struct launch_record){NEWS_STAMPS}, stamps, sizeof stamps);
    return true;
}

static bool run_once(struct bound_kernel *bound, bool timed)
{
    if (!bound_kernel_restore(bound))
        return false;
    if (bound->order.litter)
        litter_device(bound);
    cl_event event = NULL;
    const double before = clock_seconds();
    bool finished = bound_kernel_launch(bound, &event);
    if (finished && bound->order.pause_ms)
        finished = send_stamps(event, before, clock_seconds());
    else if (finished && timed)
        send_time(event);
    if (event)
        CALL(clReleaseEvent, event);
    return finished;
}

/* The timed runs would only repeat what the warm-up has printed. */
static bool run_silently(struct bound_kernel *bound, uint64_t times)
{
    console_mute();
    bool good = true;
    for (uint64_t i = 0; good && i < times; i++)
        good = run_once(bound, true);
    console_unmute();
    return good;
}

/* Turns the order's request for groups into its sizes, and sends those. */
static bool fit_groups(struct bound_kernel *bound)
{
    struct launch_order *order = &bound->order;
    const struct group_request *groups = &order->groups;
    size_t own = 0;
    if (!succeeded(CALL(clGetKernelWorkGroupInfo, bound->kernel, bound->handles->device,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof own, &own, NULL)))
        return false;
    const size_t most =
        size_max(1, size_min(groups->most_items, groups->beyond_kernel ? SIZE_MAX : own));
    const size_t width = size_max(1, size_min(most, groups->most_width));
    const size_t height = size_max(1, size_min(most / width, groups->most_height));
    order->local = (struct range){{width, height}, height > 1 ? 2 : 1};
    order->global = (struct range){{width * groups->count, height}, order->local.axes};
    send_news((struct launch_record){NEWS_GROUPS, .global = order->global, .local = order->local,
                                     .exceeds_kernel_limit = groups->beyond_kernel && most > own},
              NULL, 0);
    return true;
}

static bool bind_arguments(struct bound_kernel *bound, const struct order *order)
{
    bound->arguments = xcalloc(bound->order.argument_count, sizeof *bound->arguments);
    for (cl_uint i = 0; i < bound->order.argument_count; i++) {
        struct argument *argument = &bound->arguments[bound->argument_count++];
        *argument =
            (struct argument){&bound->order.arguments[i], i, bound->handles->context, bound->queue};
        argument->owner = argument->spec->kind == ARGUMENT_ALIAS
                              ? &bound->arguments[argument->spec->owner]
                              : argument;
        argument->pattern = order_bytes(order, argument->spec->pattern, &argument->pattern_length);
        if (!argument_create(argument) || !argument_bind(argument, bound->kernel) ||
            !guards_write(argument, FILL_USUAL))
            return false;
    }
    return true;
}

static bool run_kernel(struct bound_kernel *bound)
{
    const uint64_t repeat = bound->order.repeat;
    /* A later run could undo what the first did to the guard zones. */
    if (!run_once(bound, !repeat) ||
        (repeat && !(bound_kernel_check_guards(bound) && run_silently(bound, repeat))))
        return false;
    if (bound->order.pause_ms) {
        clock_pause((int)bound->order.pause_ms);
        if (!run_once(bound, false))
            return false;
    }
    enter_stage(RUN_STAGE_READ);
    bool good = bound_kernel_check_guards(bound);
    for (size_t i = 0; good && i < bound->argument_count; i++)
        good = argument_send(&bound->arguments[i]);
    if (!good || !bound->order.finds_reads)
        return good;
    enter_stage(RUN_STAGE_COMPARE);
    console_mute();
    good = overruns_search(bound);
    console_unmute();
    return good;
}

static cl_command_queue open_queue(const struct device_handles *handles)
{
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = CALL(clCreateCommandQueue, handles->context, handles->device,
                                  CL_QUEUE_PROFILING_ENABLE, &status);
    /* A result without its time is better than none. */
    if (status == CL_INVALID_QUEUE_PROPERTIES)
        queue = CALL(clCreateCommandQueue, handles->context, handles->device, 0, &status);
    return succeeded(status) && succeeded(queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE) ? queue
                                                                                         : NULL;
}

static void launch_program(struct bound_kernel *bound, const struct order *order,
                           cl_program program)
{
    cl_int status = CL_SUCCESS;
    bound->kernel = CALL(clCreateKernel, program, bound->order.kernel, &status);
    if (!succeeded(status))
        return;
    enter_stage(RUN_STAGE_LAUNCH);
    if ((!bound->order.groups.count || fit_groups(bound)) && bind_arguments(bound, order) &&
        (!bound->order.tells_addresses || addresses_send(bound)) && run_kernel(bound))
        enter_stage(RUN_STAGE_RELEASE);
    /* A view goes before the memory that it is of. */
    for (size_t i = bound->argument_count; i-- > 0;)
        argument_release(&bound->arguments[i]);
    free(bound->arguments);
    CALL(clReleaseKernel, bound->kernel);
}

void serve_launch(const struct order *order)
{
    struct device_handles *handles = handles_at(order->address);
    if (!handles || !open_context(handles))
        return;
    enter_stage(RUN_STAGE_QUEUE);
    struct bound_kernel bound = {.handles = handles, .queue = open_queue(handles)};
    if (!bound.queue)
        return;
    enter_stage(RUN_STAGE_BUILD);
    codec_decode(&launch_order_codec, &bound.order, order->fields);
    cl_program program = program_build(order, handles);
    if (program) {
        launch_program(&bound, order, program);
        program_done(program);
    }
    codec_release(&launch_order_codec, &bound.order);
    CALL(clReleaseCommandQueue, bound.queue);
}
