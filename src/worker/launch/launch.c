/* Launches one kernel: the path that both `smoke` and `run` take. */
#include "os/clock.h"
#include "os/console.h"
#include "worker/driver/program.h"
#include "worker/driver/serve.h"
#include "worker/launch/addresses.h"
#include "worker/launch/guards.h"
#include "worker/launch/overruns.h"
#include "worker/launch/range.h"

static void enter_stage(const char *stage)
{
    send_field("stage", js_string(stage));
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

static bool run_once(struct bound_kernel *bound, bool timed)
{
    const bool first = !bound->is_loaded;
    if (!bound_kernel_restore(bound))
        return false;
    cl_event event = NULL;
    const double before = clock_seconds();
    bool finished = bound_kernel_launch(bound, &event);
    if (finished && js_has(bound->spec, "pause_ms"))
        finished =
            send_stamps(first ? "first_stamps" : "second_stamps", event, before, clock_seconds());
    else if (finished && timed)
        send_time(event);
    if (event)
        CALL(clReleaseEvent, event);
    return finished;
}

/* The timed runs print what the warm-up has already printed. */
static bool run_silently(struct bound_kernel *bound, uint64_t times)
{
    console_mute();
    bool good = true;
    for (uint64_t i = 0; good && i < times; i++)
        good = run_once(bound, true);
    console_unmute();
    return good;
}

static bool bind_arguments(struct bound_kernel *bound, const struct order *order,
                           cl_context context)
{
    JS_EACH (spec, js_get(bound->spec, "args")) {
        struct argument *argument = APPEND(bound->arguments, bound->argument_count);
        *argument = (struct argument){.spec = spec, .index = (cl_uint)spec_index};
        if (!argument_create(argument, order, context) || !argument_bind(argument, bound->kernel) ||
            !guards_write(argument, bound->queue, FILL_USUAL))
            return false;
    }
    return true;
}

static bool run_kernel(struct bound_kernel *bound)
{
    const uint64_t repeat = js_uint_or(bound->spec, "repeat", 0);
    /* A later run could undo what the first did to the guard zones. */
    if (!run_once(bound, !repeat) ||
        (repeat && !(bound_kernel_check_guards(bound) && run_silently(bound, repeat))))
        return false;
    if (js_has(bound->spec, "pause_ms")) {
        clock_sleep((int)js_uint_or(bound->spec, "pause_ms", 0));
        if (!run_once(bound, false))
            return false;
    }
    enter_stage("read");
    bool good = bound_kernel_check_guards(bound);
    for (size_t i = 0; good && i < bound->argument_count; i++)
        good = argument_send(&bound->arguments[i], bound->queue);
    if (!good || !js_flag(bound->spec, "overruns"))
        return good;
    enter_stage("compare");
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

void serve_launch(const struct order *order)
{
    enter_stage("context");
    struct device_handles *handles = handles_of(order->fields);
    if (!handles || !open_context(handles))
        return;
    enter_stage("queue");
    struct bound_kernel bound = {.spec = order->fields, .queue = open_queue(handles)};
    if (!bound.queue)
        return;
    enter_stage("build");
    cl_program program = program_build(order, handles);
    if (!program)
        goto release_queue;
    cl_int status = CL_SUCCESS;
    bound.kernel = CALL(clCreateKernel, program, js_text_or(bound.spec, "kernel", ""), &status);
    if (!succeeded(status))
        goto release_program;

    enter_stage("launch");
    if ((!js_has(bound.spec, "groups") ||
         range_fit_groups(order->fields, bound.kernel, handles->device)) &&
        bind_arguments(&bound, order, handles->context) &&
        (!js_flag(bound.spec, "addresses") || addresses_send(&bound, handles)) &&
        run_kernel(&bound))
        enter_stage("release");
    for (size_t i = 0; i < bound.argument_count; i++)
        argument_release(&bound.arguments[i]);
    free(bound.arguments);
    CALL(clReleaseKernel, bound.kernel);
release_program:
    program_done(program);
release_queue:
    CALL(clReleaseCommandQueue, bound.queue);
}
