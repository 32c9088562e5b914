#include "run/launch.h"

void launch_init(struct launch *launch, struct probe *probe, const struct device *device,
                 const char *kernel)
{
    *launch =
        (struct launch){.probe = probe,
                        .device = *device,
                        .order.kernel = xstrdup(kernel),
                        .run = {.device = xstrdup(id_of(device->entry)), .kernel = xstrdup(kernel)},
                        .stage = RUN_STAGE_CONTEXT};
}

struct launch_argument *launch_add_argument(struct launch *launch, const char *name,
                                            enum argument_kind kind, size_t size, const void *bytes,
                                            size_t length)
{
    struct launch_argument *argument =
        APPEND(launch->order.arguments, launch->order.argument_count);
    *argument =
        (struct launch_argument){xstrdup(name), kind, size, {launch->job.data.length, length}};
    text_add(&launch->job.data, bytes, length);
    return argument;
}

/* An argument has one overrun, which gets the farthest byte of all. */
static void note_overrun(struct launch *launch, size_t index, int64_t byte, int64_t farthest,
                         bool is_read)
{
    const struct launch_argument *argument = &launch->order.arguments[index];
    struct run *run = &launch->run;
    EACH (earlier, run->overruns, run->overrun_count) {
        if (earlier->index == index) {
            earlier->farthest = farthest > earlier->farthest ? farthest : earlier->farthest;
            return;
        }
    }
    *APPEND(run->overruns, run->overrun_count) =
        (struct overrun){xstrdup(argument->name), argument->size, byte, is_read, index, farthest};
}

static void keep_output(struct launch *launch, size_t index, const char *bytes, size_t length)
{
    struct text *output = &launch->outputs[index];
    /* Growing in steps would leave a second copy's worth of freed memory behind. */
    if (!output->length) {
        text_extend(output, launch->order.arguments[index].size);
        text_truncate(output, 0);
    }
    text_add(output, bytes, length);
}

static void take_news(struct launch *launch, const struct launch_record *record, const char *data,
                      size_t length)
{
    const size_t index = record->argument;
    if (record->news >= NEWS_OUTPUT && index >= launch->order.argument_count)
        return;
    if (record->news == NEWS_STAGE && record->number <= RUN_STAGE_RELEASE) {
        launch->stage = (enum run_stage)record->number;
    } else if (record->news == NEWS_TIME) {
        *APPEND(launch->seconds, launch->timed_runs) = (double)record->number / 1e9;
    } else if (record->news == NEWS_STAMPS && launch->stamp_count < COUNT_OF(launch->stamps)) {
        memcpy(launch->stamps[launch->stamp_count++], data,
               size_min(length, sizeof *launch->stamps));
    } else if (record->news == NEWS_GROUPS) {
        launch->run.global = record->global;
        launch->run.local = record->local;
        launch->exceeds_kernel_limit = record->exceeds_kernel_limit;
    } else if (record->news == NEWS_OUTPUT && launch->on_output) {
        launch->on_output(launch, data, length);
    } else if (record->news == NEWS_OUTPUT) {
        keep_output(launch, index, data, length);
    } else if (record->news == NEWS_OVERRUN) {
        note_overrun(launch, index, record->byte, record->byte, record->is_read);
    } else if (record->news == NEWS_UNGUARDED) {
        list_add(&launch->run.unguarded, launch->order.arguments[index].name);
    } else if (record->news == NEWS_ADDRESS) {
        launch->addresses[index] = record->number;
    }
}

static bool take_record(struct job *job, const js *json, const char *data, size_t length)
{
    struct launch *launch = job->context;
    struct launch_record record = {0};
    struct build_record of_build = {0};
    codec_decode(&launch_record_codec, &record, json);
    if (record.news) {
        take_news(launch, &record, data, length);
        return true;
    }
    codec_decode(&build_record_codec, &of_build, json);
    if (of_build.kind != RECORD_LOG)
        return false;
    free(launch->run.log);
    launch->run.log = xstrndup(data, length);
    return true;
}

static bool take_errors(struct job *job, const char *bytes, size_t length)
{
    struct launch *launch = job->context;
    simulator_log_add(&launch->log, bytes, length);
    return !launch->log.is_flood;
}

/* Finds the buffers that the invalid accesses of a simulator lie beside. */
static void find_reported_overruns(struct launch *launch)
{
    /* Half the distance between two of Oclgrind's buffers. */
    const int64_t near = INT64_C(1) << (sizeof(size_t) == 8 ? 47 : 23);
    EACH (report, launch->log.reports, launch->log.report_count) {
        for (size_t i = 0; report->kind == REPORT_GLOBAL_ACCESS && i < launch->order.argument_count;
             i++) {
            const int64_t size = (int64_t)launch->order.arguments[i].size;
            const int64_t first = (int64_t)(report->lowest - launch->addresses[i]);
            const int64_t last = (int64_t)(report->highest - launch->addresses[i]);
            /* An access that starts within the buffer ends beyond it. */
            if (launch->addresses[i] && first > -near && first < near)
                note_overrun(launch, i, first >= 0 && first < size ? size : first,
                             last >= 0 && last < size ? size : last, report->is_read);
        }
    }
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void record_times(struct launch *launch)
{
    const size_t count = launch->timed_runs;
    AUTO(build_answer_free) struct build_answer answer = {0};
    codec_decode(&build_answer_codec, &answer, launch->job.answer);
    launch->run.build_seconds = answer.seconds > 0 ? answer.seconds : 0;
    if (!count)
        return;
    qsort(launch->seconds, count, sizeof *launch->seconds, compare_seconds);
    launch->run.kernel_seconds =
        (launch->seconds[count / 2] + launch->seconds[(count - 1) / 2]) / 2;
    if (launch->order.repeat) {
        launch->run.min_kernel_seconds = launch->seconds[0];
        launch->run.repeats = count;
    }
}

void launch_take_failure(struct launch *launch, const struct job *job, enum run_stage stage)
{
    struct run *run = &launch->run;
    AUTO(order_failure_free) struct order_failure failure = job_failure(job);
    job_note_fault(job, &run->verdict);
    if (run->verdict.outcome == OUTCOME_EXITED)
        run->verdict.outcome = OUTCOME_CRASHED;
    if (run_is_ok(run) && failure.error) {
        verdict_set(&run->verdict, OUTCOME_FAILED, failure.call, NULL);
        set_string(&run->error, failure.error);
    }
    if (!run_is_ok(run))
        run->stage = stage;
}

void launch_blame_driver(const struct launch *launch, const struct job *job)
{
    AUTO(verdict_free) struct verdict fault = {0};
    job_note_fault(job, &fault);
    driver_record_fault(launch->device.driver, &fault);
}

static void finish(struct job *job)
{
    struct launch *launch = job->context;
    struct run *run = &launch->run;
    record_times(launch);
    run->printed = text_take(&job->output);
    run->output = text_take(&job->errors);
    simulator_log_end(&launch->log, job->end == JOB_TIMED_OUT);
    /* The reports of a flood are the verdict, however it has ended. */
    if (launch->log.is_flood)
        job_set_end(job, JOB_CANCELLED, NULL);
    launch_take_failure(launch, job, launch->stage);
    if (!launch->is_tentative)
        launch_blame_driver(launch, job);
    /* A stray write explains any crash that follows it. */
    if (run->overrun_count) {
        run->verdict.outcome = OUTCOME_OUT_OF_BOUNDS;
        run->stage = RUN_STAGE_COMPARE;
    }
    find_reported_overruns(launch);
    text_free(&job->data);
    if (launch->on_done)
        launch->on_done(launch);
}

bool has_other_byte_order(const js *device)
{
    const js *little = property(device, "CL_DEVICE_ENDIAN_LITTLE");
    return js_is_bool(little) && js_as_bool(little) != HOST_IS_LITTLE_ENDIAN;
}

static void record_ranges(struct launch *launch)
{
    launch->run.global = launch->order.global;
    launch->run.local = launch->order.local;
    launch->run.offset = launch->order.offset;
}

void launch_submit(struct launch *launch)
{
    struct job *job = &launch->job;
    launch->outputs = xcalloc(launch->order.argument_count, sizeof *launch->outputs);
    launch->addresses = xcalloc(launch->order.argument_count, sizeof *launch->addresses);
    if (has_other_byte_order(launch->device.entry)) {
        launch_refuse(launch,
                      "its byte order is not the host's, and clprobe does not convert values");
        return;
    }
    record_ranges(launch);
    const struct device_address address = probe_address(launch->probe, &launch->device);
    job->order = order_encode("launch", &device_address_codec, &address);
    codec_encode_into(job->order, &launch_order_codec, &launch->order);
    job->on_errors = launch->log.patience > 0 ? take_errors : NULL;
    job->on_record = take_record;
    job->on_done = finish;
    job->context = launch;
    job->heavy = true;
    job->may_grow |= launch->order.program.is_lasting;
    team_submit(probe_team(launch->probe, &launch->device), job);
}

void launch_refuse(struct launch *launch, const char *reason)
{
    record_ranges(launch);
    run_fail(&launch->run, OUTCOME_FAILED, RUN_STAGE_CHECK, reason);
}

void launch_free(struct launch *launch)
{
    EACH (output, launch->outputs, launch->order.argument_count)
        text_free(output);
    codec_release(&launch_order_codec, &launch->order);
    job_free(&launch->job);
    run_free(&launch->run);
    simulator_log_free(&launch->log);
    free(launch->outputs);
    free(launch->seconds);
    free(launch->addresses);
}
