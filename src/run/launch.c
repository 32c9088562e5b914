#include "run/launch.h"

void launch_init(struct launch *launch, struct probe *probe, const struct device *device,
                 const char *kernel, js *program, const char *bytes, size_t length)
{
    static const char *const nulls[] = {"stage",  "error",         "call",
                                        "detail", "global",        "local",
                                        "offset", "build_seconds", "kernel_seconds"};
    *launch = (struct launch){.probe = probe, .device = *device, .entry = js_object()};
    js_set_text(launch->entry, "device", id_of(device->entry));
    js_set_text(launch->entry, "kernel", kernel);
    js_set_text(launch->entry, "status", "ok");
    for (size_t i = 0; i < COUNT_OF(nulls); i++)
        js_set(launch->entry, nulls[i], NULL);
    js_set(launch->entry, "outputs", js_object());
    js_set(launch->entry, "mismatches", js_array());
    js_set(launch->entry, "overruns", js_array());

    launch->job.order = probe_order(probe, "launch", device);
    js_set_text(launch->job.order, "kernel", kernel);
    js_set(launch->job.order, "program", program);
    js_set(launch->job.order, "args", js_array());
    text_add(&launch->job.data, bytes, length);
}

void launch_set_range(struct launch *launch, const char *key, const size_t *sizes, size_t axes)
{
    js *list = axes ? js_array() : NULL;
    for (size_t i = 0; i < axes; i++)
        js_push(list, js_uint(sizes[i]));
    js_set(launch->job.order, key, js_share(js_set(launch->entry, key, list)));
}

js *launch_add_argument(struct launch *launch, const char *name, const char *kind, size_t size,
                        const void *bytes, size_t length)
{
    js *argument = js_push(js_get(launch->job.order, "args"), js_object());
    js_set_text(argument, "name", name);
    js_set_text(argument, "kind", kind);
    js_set_uint(argument, "size", size);
    js_set_uint(argument, "offset", launch->job.data.length);
    js_set_uint(argument, "length", length);
    text_add(&launch->job.data, bytes, length);
    return argument;
}

const js *launch_argument(const struct launch *launch, size_t index)
{
    return js_at(js_get(launch->job.order, "args"), index);
}

static const js *argument_at(const struct launch *launch, const js *record, const char *key)
{
    return launch_argument(launch, (size_t)js_uint_or(record, key, SIZE_MAX));
}

void launch_note_overrun(struct launch *launch, struct stray overrun)
{
    for (size_t i = 0; i < launch->overrun_count; i++) {
        struct stray *earlier = &launch->overruns[i];
        if (earlier->argument != overrun.argument)
            continue;
        earlier->farthest =
            overrun.farthest > earlier->farthest ? overrun.farthest : earlier->farthest;
        return;
    }
    *APPEND(launch->overruns, launch->overrun_count) = overrun;
    const js *argument = launch_argument(launch, overrun.argument);
    js *entry = js_push(js_get(launch->entry, "overruns"), js_object());
    js_set_text(entry, "argument", js_text(argument, "name"));
    js_set_uint(entry, "size", js_uint_or(argument, "size", 0));
    js_set(entry, "byte", js_int(overrun.byte));
    if (overrun.is_read)
        js_set(entry, "read", js_bool(true));
}

void launch_warn(struct launch *launch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *warning = xvformat(format, arguments);
    va_end(arguments);
    report_add(launch->entry, "warnings", js_string(warning));
    free(warning);
}

static bool has_faulted(const struct job *job)
{
    return job->end != JOB_DONE && job->end != JOB_CANCELLED;
}

void launch_blame_driver(const struct launch *launch)
{
    if (has_faulted(&launch->job))
        driver_note_fault(probe_driver(launch->probe, launch->device.platform), &launch->job);
}

static bool take_errors(struct job *job, const char *bytes, size_t length)
{
    struct launch *launch = job->context;
    simulator_log_add(&launch->log, bytes, length);
    return !launch->log.is_flood;
}

static bool take_record(struct job *job, const js *record, const char *data, size_t length)
{
    struct launch *launch = job->context;
    if (argument_at(launch, record, "output")) {
        launch->on_output(launch, (size_t)js_uint_or(record, "output", 0),
                          (size_t)js_uint_or(record, "at", 0), data, length);
    } else if (argument_at(launch, record, "overrun")) {
        const int64_t byte = js_int_or(record, "byte", 0);
        launch_note_overrun(launch, (struct stray){(size_t)js_uint_or(record, "overrun", 0), byte,
                                                   byte, js_flag(record, "read")});
    } else if (argument_at(launch, record, "placed") && launch->addresses) {
        launch->addresses[js_uint_or(record, "placed", 0)] = js_uint_or(record, "address", 0);
    } else if (argument_at(launch, record, "unguarded")) {
        report_add(launch->entry, "unguarded",
                   js_string(js_text(argument_at(launch, record, "unguarded"), "name")));
    } else if (js_has(record, "nanoseconds")) {
        *APPEND(launch->seconds, launch->timed_runs) =
            (double)js_uint_or(record, "nanoseconds", 0) / 1e9;
    } else if (js_has(record, "log")) {
        js_set(launch->entry, "log", js_format("%.*s", (int)length, data));
    } else {
        return false;
    }
    return true;
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void record_times(const struct launch *launch)
{
    const size_t count = launch->timed_runs;
    js_set(launch->entry, "build_seconds", js_share(js_get(launch->job.answer, "build_seconds")));
    if (!count)
        return;
    qsort(launch->seconds, count, sizeof *launch->seconds, compare_seconds);
    js_set(launch->entry, "kernel_seconds",
           js_real((launch->seconds[count / 2] + launch->seconds[(count - 1) / 2]) / 2, 6));
    if (js_uint_or(launch->job.order, "repeat", 0)) {
        js_set(launch->entry, "min_kernel_seconds", js_real(launch->seconds[0], 6));
        js_set_uint(launch->entry, "repeats", count);
    }
}

static void finish(struct job *job)
{
    struct launch *launch = job->context;
    js *entry = launch->entry;
    record_times(launch);
    js_set_text(entry, "printed", text_view(&job->output));
    js_set_text(entry, "output", text_view(&job->errors));
    simulator_log_end(&launch->log, job->end == JOB_TIMED_OUT);
    /* The reports of a flood are the verdict, however it has ended. */
    if (launch->log.is_flood)
        job_set_end(job, JOB_CANCELLED, NULL);
    if (has_faulted(job)) {
        note_fault(job, entry);
        if (!launch->is_tentative)
            launch_blame_driver(launch);
    } else if (js_has(job->answer, "error")) {
        js_set_text(entry, "status", "failed");
        js_set_text(entry, "error", js_text(job->answer, "error"));
        js_set_text(entry, "call", js_text(job->answer, "failed_call"));
    }
    if (!js_is(entry, "status", "ok"))
        js_set_text(entry, "stage", js_text_or(job->answer, "stage", "context"));
    /* A stray write explains any crash that follows it. */
    if (launch->overrun_count) {
        js_set_text(entry, "status", "out_of_bounds");
        js_set_text(entry, "stage", "compare");
    }
    text_free(&job->data);
    if (launch->on_done)
        launch->on_done(launch);
}

bool has_other_byte_order(const js *device)
{
    const uint16_t one = 1;
    const js *little = property(device, "CL_DEVICE_ENDIAN_LITTLE");
    return js_is_bool(little) && js_as_bool(little) != (*(const unsigned char *)&one == 1);
}

void launch_submit(struct launch *launch)
{
    if (has_other_byte_order(launch->device.entry)) {
        launch_refuse(launch,
                      "its byte order is not the host's, and clprobe does not convert values");
        if (launch->on_done)
            launch->on_done(launch);
        return;
    }
    if (js_flag(launch->job.order, "addresses"))
        launch->addresses =
            xcalloc(js_count(js_get(launch->job.order, "args")), sizeof *launch->addresses);
    launch->job.on_errors = launch->log.patience > 0 ? take_errors : NULL;
    launch->job.on_record = take_record;
    launch->job.on_done = finish;
    launch->job.context = launch;
    launch->job.heavy = true;
    team_submit(probe_driver(launch->probe, launch->device.platform)->team, &launch->job);
}

void launch_refuse(struct launch *launch, const char *reason)
{
    js_set_text(launch->entry, "status", "failed");
    js_set_text(launch->entry, "stage", "check");
    js_set_text(launch->entry, "detail", reason);
}

void launch_note_mismatch(struct launch *launch, const char *argument, const char *against,
                          js *comparison)
{
    js_set_text(comparison, "argument", argument);
    js_set_text(comparison, "against", against);
    js_push(js_get(launch->entry, "mismatches"), comparison);
    if (js_is(launch->entry, "status", "ok")) {
        js_set_text(launch->entry, "status", "wrong_result");
        js_set_text(launch->entry, "stage", "compare");
    }
}

void launch_free(struct launch *launch)
{
    job_free(&launch->job);
    js_free(launch->entry);
    free(launch->seconds);
    free(launch->overruns);
    free(launch->addresses);
    simulator_log_free(&launch->log);
}
