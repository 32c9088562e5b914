/* Launches one kernel: the path that both `smoke` and `run` take. */
#include "os/clock.h"
#include "os/console.h"
#include "worker/argument.h"
#include "worker/program.h"
#include "worker/range.h"
#include "worker/serve.h"

struct launch {
    const js *spec;
    cl_command_queue queue;
    cl_kernel kernel;
    struct argument *arguments;
    size_t argument_count;
};

static void enter_stage(const char *stage)
{
    send_field("stage", js_string(stage));
}

/* NULL if the order leaves these sizes to the driver. */
static const size_t *range(const js *list, size_t sizes[3])
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = js_size_at(list, i, 0);
    return js_count(list) ? sizes : NULL;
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
        send_field("nanoseconds", js_uint(end - start));
}

/* The device's four times for a launch, between the host's two. All are in nanoseconds. */
static bool send_stamps(const char *key, cl_event event, double before, double after)
{
    static const char *const stages[] = {"queued", "submit", "start", "end"};
    js *stamps = js_object();
    js_set_uint(stamps, "host_before", (uint64_t)(before * 1e9));
    js_set_uint(stamps, "host_after", (uint64_t)(after * 1e9));
    bool answered = true;
    for (cl_uint i = 0; answered && i < COUNT_OF(stages); i++) {
        cl_ulong stamp = 0;
        answered = succeeded(CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i,
                                  sizeof stamp, &stamp, NULL));
        js_set_uint(stamps, stages[i], stamp);
    }
    send_field(key, stamps);
    return answered;
}

static bool run_once(const struct launch *launch, bool first, bool timed)
{
    /* Restoring the inputs wipes out what the run before did to the guards. */
    for (size_t i = 0; !first && i < launch->argument_count; i++)
        if (!argument_check_guards(&launch->arguments[i], launch->queue))
            return false;
    for (size_t i = 0; i < launch->argument_count; i++)
        if ((first || !js_flag(launch->arguments[i].spec, "unchanging")) &&
            !argument_write(&launch->arguments[i], launch->queue))
            return false;
    size_t global[3];
    size_t local[3];
    size_t offset[3];
    const js *spec = launch->spec;
    cl_event event = NULL;
    const double before = clock_seconds();
    if (!succeeded(CALL(clEnqueueNDRangeKernel, launch->queue, launch->kernel,
                        (cl_uint)js_count(js_get(spec, "global")),
                        range(js_get(spec, "offset"), offset),
                        range(js_get(spec, "global"), global), range(js_get(spec, "local"), local),
                        0, NULL, &event)))
        return false;
    bool finished = succeeded(CALL(clFinish, launch->queue));
    /* A kernel that failed on the device can leave clFinish content. */
    cl_int state = CL_COMPLETE;
    if (finished &&
        CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
             NULL) == CL_SUCCESS &&
        state < 0)
        finished = succeeded(state);
    if (finished && js_has(spec, "pause_ms"))
        finished =
            send_stamps(first ? "first_stamps" : "second_stamps", event, before, clock_seconds());
    else if (finished && timed)
        send_time(event);
    CALL(clReleaseEvent, event);
    return finished;
}

/* The timed runs print what the warm-up has already printed. */
static bool run_silently(const struct launch *launch, uint64_t times)
{
    console_mute();
    bool good = true;
    for (uint64_t i = 0; good && i < times; i++)
        good = run_once(launch, false, true);
    console_unmute();
    return good;
}

static bool run_kernel(struct launch *launch, const struct order *order, cl_context context)
{
    JS_EACH (spec, js_get(launch->spec, "args")) {
        struct argument *argument = APPEND(launch->arguments, launch->argument_count);
        *argument = (struct argument){.spec = spec, .index = (cl_uint)spec_index};
        if (!argument_create(argument, order, context) || !argument_bind(argument, launch->kernel))
            return false;
    }
    const uint64_t repeat = js_uint_or(launch->spec, "repeat", 0);
    if (!run_once(launch, true, !repeat) || (repeat && !run_silently(launch, repeat)))
        return false;
    if (js_has(launch->spec, "pause_ms")) {
        clock_sleep((int)js_uint_or(launch->spec, "pause_ms", 0));
        if (!run_once(launch, false, false))
            return false;
    }
    enter_stage("read");
    for (size_t i = 0; i < launch->argument_count; i++)
        if (!argument_check_guards(&launch->arguments[i], launch->queue) ||
            !argument_send(&launch->arguments[i], launch->queue))
            return false;
    return true;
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

void serve_launch(const struct order *order)
{
    enter_stage("context");
    struct device_handles *handles = handles_of(order->fields);
    if (!handles || !open_context(handles))
        return;
    enter_stage("queue");
    struct launch launch = {.spec = order->fields, .queue = open_queue(handles)};
    if (!launch.queue)
        return;
    enter_stage("build");
    cl_program program = program_build(order, handles);
    if (!program)
        goto release_queue;
    cl_int status = CL_SUCCESS;
    launch.kernel = CALL(clCreateKernel, program, js_text_or(launch.spec, "kernel", ""), &status);
    if (!succeeded(status))
        goto release_program;

    enter_stage("launch");
    if ((!js_has(launch.spec, "groups") ||
         range_fit_groups(order->fields, launch.kernel, handles->device)) &&
        run_kernel(&launch, order, handles->context))
        enter_stage("release");
    for (size_t i = 0; i < launch.argument_count; i++)
        argument_release(&launch.arguments[i]);
    free(launch.arguments);
    CALL(clReleaseKernel, launch.kernel);
release_program:
    program_done(program);
release_queue:
    CALL(clReleaseCommandQueue, launch.queue);
}
