#include "run/attempt.h"

#include "device/quirks.h"
#include "os/clock.h"
#include "run/image.h"
#include "run/plan/limits.h"
#include "run/plan/parameter.h"
#include "run/plan/runners.h"
#include "run/plan/warnings.h"
#include "run/sweep.h"
#include "run/types/types.h"

enum { SMALL_GUARD = 4096, LARGE_GUARD = 1 << 20 };
/* For how many seconds a simulator's reports may stream in. */
#define FLOOD_SECONDS 4.0

/* A sub-buffer must start at a multiple of the device's alignment. */
static size_t guard_size(const js *device, size_t buffer_size)
{
    const size_t alignment = size_max(
        1, size_min(LARGE_GUARD,
                    (size_t)property_uint(device, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0) / 8));
    const uint64_t most = property_uint(device, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", UINT64_MAX);
    const size_t size =
        most / 2 > buffer_size + 16 * (uint64_t)LARGE_GUARD ? LARGE_GUARD : SMALL_GUARD;
    return (size + alignment - 1) / alignment * alignment;
}

/* The worker suits the guards' pattern to it. */
static const char *contents_of(const struct parameter *parameter)
{
    const struct scalar_type *declared = parameter->declared_type.scalar;
    const struct scalar_type *given = parameter->value.type.scalar;
    if (declared && equal(declared->name, "float"))
        return "floats";
    return declared && declared->number_class != FLOATING_POINT && given &&
                   given->number_class != FLOATING_POINT
               ? "integers"
               : "anything";
}

static void add_argument(struct launch *launch, const struct parameter *parameter,
                         const struct value *value, bool read)
{
    static const char *const kinds[] = {
        [ROLE_VALUE] = "value", [ROLE_BUFFER] = "buffer",   [ROLE_LOCAL] = "local",
        [ROLE_IMAGE] = "image", [ROLE_SAMPLER] = "sampler",
    };
    struct text bytes = {0};
    size_t size = value->count;
    if (value->kind == VALUE_DATA || value->kind == VALUE_IMAGE) {
        size = device_bytes(value);
        /* A structure passed by value is sent whole, even if it is written as a fill. */
        do
            value_pad(value, &bytes);
        while (parameter->role == ROLE_VALUE && bytes.length < size);
    }
    js *argument = launch_add_argument(launch, parameter->label,
                                       value->kind == VALUE_NULL ? "null" : kinds[parameter->role],
                                       size, bytes.data, bytes.length);
    text_free(&bytes);
    js_set(argument, "read", js_bool(read));
    js_set(argument, "writable", js_bool(is_writable_data(parameter)));
    if (parameter->role == ROLE_BUFFER && !quirk_of(&launch->device, QUIRK_REPORTS_ERRORS)) {
        js_set_uint(argument, "guard", guard_size(launch->device.entry, size));
        js_set_text(argument, "holds", contents_of(parameter));
    }
    if (parameter->role == ROLE_IMAGE)
        describe_image(argument, parameter);
    if (parameter->role == ROLE_SAMPLER) {
        js_set_uint(argument, "normalized", value->normalized);
        js_set_uint(argument, "addressing", value->addressing);
        js_set_uint(argument, "filter", value->filter);
    }
}

static void take_piece(struct launch *launch, size_t argument, size_t at, const char *bytes,
                       size_t length)
{
    (void)at;
    const struct attempt *attempt = launch->context;
    struct text *received = &attempt->received[argument];
    /* Growing in steps would leave a second copy's worth of freed memory behind. */
    if (!received->length) {
        text_extend(received, (size_t)js_uint_or(launch_argument(launch, argument), "size", 0));
        text_truncate(received, 0);
    }
    text_add(received, bytes, length);
}

/* False if the device could not take the launch, which has then been refused. */
static bool prepare(struct attempt *attempt, const struct run_plan *plan,
                    const struct runner *runner, const struct experiment *experiment)
{
    const struct launchable *program =
        experiment->program ? experiment->program : &runner->built->launchable;
    const struct range local = runner_local_size(plan, runner);
    const struct range *offset = &plan->options->offset;
    struct launch *launch = &attempt->launch;
    *attempt =
        (struct attempt){.runner = runner,
                         .parameter_count = plan->parameter_count,
                         .received = xcalloc(plan->parameter_count, sizeof *attempt->received),
                         .outputs = xcalloc(plan->parameter_count, sizeof *attempt->outputs)};
    launch_init(launch, plan->probe, runner->device, plan->kernel->name, js_share(program->program),
                program->bytes.data, program->bytes.length);
    launch->on_output = take_piece;
    launch->context = attempt;
    launch->is_tentative = true;
    launch->log.patience = quirk_of(runner->device, QUIRK_REPORTS_ERRORS) ? FLOOD_SECONDS : 0;
    launch_set_range(launch, "global", plan->global.sizes, plan->global.axes);
    launch_set_range(launch, "local", local.sizes, local.axes);
    launch_set_range(launch, "offset", offset->sizes, offset->axes);

    struct text reason = {0};
    if (!check_launch(plan, runner, &local, &reason)) {
        launch_refuse(launch, reason.data);
        text_free(&reason);
        return false;
    }
    if (runner->kernel->driver_name)
        js_set_text(launch->job.order, "kernel", runner->kernel->driver_name);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const bool replaced = experiment->values && experiment->values[i].bytes.length;
        add_argument(launch, parameter, replaced ? &experiment->values[i] : &parameter->value,
                     experiment->reads_all
                         ? is_writable_data(parameter)
                         : parameter->read_back || is_watched_output(plan, parameter));
    }
    return true;
}

void attempt_start(struct attempt *attempt, const struct run_plan *plan,
                   const struct runner *runner)
{
    const struct run_options *options = plan->options;
    const bool accepted = prepare(attempt, plan, runner, &(struct experiment){0});
    js *order = attempt->launch.job.order;
    js_set_uint(order, "repeat",
                options->sweep && !options->repeat ? SWEEP_REPEATS : options->repeat);
    js_set(order, "overruns", js_bool(true));
    js_set(order, "addresses",
           js_bool(quirk_of(runner->device, QUIRK_REPORTS_ERRORS) &&
                   js_find(js_get(order, "args"), "kind", "buffer")));
    js_set(attempt->launch.entry, "warnings", run_warnings(plan));
    if (accepted)
        launch_submit(&attempt->launch);
}

/* Finds the buffers that the invalid accesses of a simulator lie beside. */
static void find_reported_overruns(struct launch *launch)
{
    /* Half the distance between two of Oclgrind's buffers. */
    const int64_t near = INT64_C(1) << (sizeof(size_t) == 8 ? 47 : 23);
    for (size_t r = 0; launch->addresses && r < launch->log.report_count; r++) {
        const struct simulator_report *report = &launch->log.reports[r];
        for (size_t i = 0; report->kind == REPORT_GLOBAL_ACCESS && launch_argument(launch, i);
             i++) {
            const int64_t first = (int64_t)(report->lowest - launch->addresses[i]);
            const int64_t size = js_int_or(launch_argument(launch, i), "size", 0);
            const int64_t last = (int64_t)(report->highest - launch->addresses[i]);
            /* An access that starts within the buffer ends beyond it. */
            if (launch->addresses[i] && first > -near && first < near)
                launch_note_overrun(launch,
                                    (struct stray){i, first >= 0 && first < size ? size : first,
                                                   last >= 0 && last < size ? size : last,
                                                   report->is_read});
        }
    }
}

void attempt_collect(struct attempt *attempt, const struct run_plan *plan)
{
    attempt->is_partial = attempt->launch.log.is_flood;
    find_reported_overruns(&attempt->launch);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct value *model = &plan->parameters[i].value;
        if (attempt->received[i].length && attempt->received[i].length == device_bytes(model))
            attempt->outputs[i] = value_from_device(model, &attempt->received[i]);
    }
}

bool attempt_run_experiment(struct attempt *attempt, const struct run_plan *plan,
                            const struct runner *runner, struct experiment experiment)
{
    struct pool *pool = plan->probe->pool;
    struct job *job = &attempt->launch.job;
    if (!prepare(attempt, plan, runner, &experiment))
        return false;
    launch_submit(&attempt->launch);
    const double started = clock_seconds();
    while (pool_step(pool, ONE_JOB_IN_ALL))
        if (experiment.time_limit > 0 && clock_seconds() - started > experiment.time_limit)
            pool_cancel(pool, job);
    attempt_collect(attempt, plan);
    return job->end == JOB_DONE && !js_has(job->answer, "error") && !attempt->launch.log.is_fatal;
}

const struct value *attempt_output(const struct attempt *attempt, size_t parameter)
{
    return attempt->outputs[parameter].bytes.length ? &attempt->outputs[parameter] : NULL;
}

js *attempt_difference(const struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                       const struct value *wanted, struct tolerance tolerance)
{
    const struct value *output = attempt_output(attempt, parameter);
    if (!output || !wanted)
        return NULL;
    const struct layout *layout =
        output->type.width == 3 ? NULL : layout_for(&plan->parameters[parameter], wanted);
    return value_compare(output, wanted, layout, tolerance);
}

void attempt_compare(struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                     const struct value *wanted, const char *against)
{
    js *difference = attempt_difference(attempt, plan, parameter, wanted, plan->options->tolerance);
    if (difference)
        launch_note_mismatch(&attempt->launch, plan->parameters[parameter].label, against,
                             difference);
}

void attempt_free(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->parameter_count; i++) {
        text_free(&attempt->received[i]);
        value_free(&attempt->outputs[i]);
    }
    free(attempt->received);
    free(attempt->outputs);
    launch_free(&attempt->launch);
    *attempt = (struct attempt){0};
}
