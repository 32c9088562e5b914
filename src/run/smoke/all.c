#include "run/smoke/all.h"

#include "model/build.h"
#include "run/smoke/ability.h"
#include "run/smoke/layers.h"
#include "run/smoke/verdict.h"

/* One ability on one device. */
struct trial {
    struct probe *probe;
    const struct ability *ability;
    struct device device;
    /* For AS_BINARY: the build that comes first, and what it gave. */
    struct job build;
    struct text binary;
    struct launch launch;
    struct text output;
};

static struct team *team_of(const struct trial *trial)
{
    return probe_driver(trial->probe, trial->device.platform)->team;
}

/* Nothing that the driver has in memory then carries over. */
static void end_workers(const struct trial *trial)
{
    pool_dismiss(trial->probe->pool, team_of(trial));
}

static void run_jobs(const struct probe *probe)
{
    pool_forgive(probe->pool);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
}

static bool is_good(const struct trial *trial)
{
    return js_is(trial->launch.entry, "status", "ok");
}

static void keep_output(struct launch *launch, size_t argument, size_t at, const char *bytes,
                        size_t length)
{
    (void)argument;
    (void)at;
    text_add(&((struct trial *)launch->context)->output, bytes, length);
}

static void open_launch(struct trial *trial)
{
    char *kernel = ability_kernel(trial->ability);
    launch_init(&trial->launch, trial->probe, &trial->device, kernel, NULL, "", 0);
    trial->launch.on_output = keep_output;
    trial->launch.context = trial;
    js_set_text(trial->launch.entry, "feature", trial->ability->name);
    js_set(trial->launch.entry, "offered", js_bool(true));
    free(kernel);
}

static void skip(const struct trial *trial, js *offered, js *reason)
{
    js_set_text(trial->launch.entry, "status", "skipped");
    js_set(trial->launch.entry, "offered", offered);
    js_set(trial->launch.entry, "detail", reason);
}

/* A query that failed and that could have made the offer, or NULL. */
static const char *unanswered_query(const struct trial *trial)
{
    JS_MEMBERS (error, js_get(trial->device.entry, "errors"))
        if (has_word("CL_DEVICE_VERSION CL_DEVICE_EXTENSIONS CL_DEVICE_OPENCL_C_FEATURES",
                     error.key) ||
            has_word(trial->ability->queries, error.key))
            return error.key;
    return NULL;
}

static const char *obstacle_to(const struct trial *trial)
{
    const js *compiler = property(trial->device.entry, "CL_DEVICE_COMPILER_AVAILABLE");
    if (js_is_bool(compiler) && !js_as_bool(compiler) && trial->ability->delivery != AS_SPIRV)
        return "the device has no compiler";
    /* Each ability would cost the same timeout, and tell no more. */
    const js *simplest =
        js_find(js_get(trial->probe->report->json, "runs"), "device", id_of(trial->device.entry));
    return js_is(simplest, "status", "timed_out") ? "even the vector addition hangs" : NULL;
}

static void skip_unless_possible(const struct trial *trial)
{
    const struct offer offer = trial->ability->offer(trial->device.entry);
    const char *obstacle = offer.obstacle ? offer.obstacle : obstacle_to(trial);
    if (!offer.made && unanswered_query(trial))
        skip(trial, NULL, js_format("the driver does not answer %s", unanswered_query(trial)));
    else if (!offer.made)
        skip(trial, js_bool(false), NULL);
    else if (obstacle)
        skip(trial, js_bool(true), js_string(obstacle));
}

static bool keep_binary(struct job *job, const js *record, const char *data, size_t length)
{
    struct trial *trial = job->context;
    if (js_has(record, "binary"))
        text_add(&trial->binary, data, length);
    if (js_has(record, "log"))
        js_set(trial->launch.entry, "log", js_format("%.*s", (int)length, data));
    return false;
}

static void submit_build(struct trial *trial)
{
    struct job *job = &trial->build;
    *job = (struct job){.on_record = keep_binary, .context = trial, .heavy = true};
    job->order = probe_order(trial->probe, "build", &trial->device);
    js_set(job->order, "program", ability_program(trial->ability, trial->device.entry, &job->data));
    js_set(job->order, "binary", js_bool(true));
    team_submit(team_of(trial), job);
}

static void judge_build(const struct trial *trial)
{
    js *entry = trial->launch.entry;
    if (trial->build.end != JOB_DONE) {
        probe_note_fault(trial->probe, &trial->device, &trial->build, entry);
    } else if (!trial->binary.length) {
        js_set_text(entry, "status", "failed");
        js_set_text(entry, "error", js_text(trial->build.answer, "error"));
        js_set_text(entry, "call", js_text(trial->build.answer, "failed_call"));
    }
    if (!is_good(trial))
        js_set_text(entry, "stage", "build");
    /* An application loads a binary in a later run. */
    end_workers(trial);
}

static void submit_launch(struct trial *trial)
{
    struct job *job = &trial->launch.job;
    js *program = NULL;
    if (trial->ability->delivery == AS_BINARY) {
        program = js_object();
        js_set_text(program, "form", "binary");
        program_add_part(program, &job->data, &trial->binary);
    } else {
        program = ability_program(trial->ability, trial->device.entry, &job->data);
    }
    js_set(job->order, "program", program);
    trial->ability->set_up(&trial->launch, trial->ability);
    launch_submit(&trial->launch);
}

static void judge_launch(struct trial *trial)
{
    ability_judge(trial->ability, &trial->launch, &trial->output);
    text_free(&trial->output);
    /* A failed kernel can leave the context unusable, or the driver's memory damaged. */
    if (!is_good(trial))
        end_workers(trial);
}

/* A group beyond the kernel's stated limit is nothing that the driver has promised. */
static void retry_within_promise(struct trial *trial)
{
    if (is_good(trial) || !js_flag(trial->launch.job.answer, "beyond_kernel"))
        return;
    launch_free(&trial->launch);
    open_launch(trial);
    submit_launch(trial);
    js_remove(js_get(trial->launch.job.order, "groups"), "beyond_kernel");
    run_jobs(trial->probe);
    judge_launch(trial);
}

/* The devices are of different drivers, and so work at the same time. */
static void try_ability(struct probe *probe, const struct ability *ability,
                        const struct devices *devices, js *runs_by_device)
{
    struct trial *trials = xcalloc(devices->count, sizeof *trials);
    struct trial *const end = trials + devices->count;
    for (struct trial *trial = trials; trial < end; trial++) {
        *trial = (struct trial){probe, ability, devices->items[trial - trials]};
        open_launch(trial);
        skip_unless_possible(trial);
        if (is_good(trial) && ability->delivery == AS_BINARY)
            submit_build(trial);
    }
    run_jobs(probe);
    for (struct trial *trial = trials; trial < end; trial++) {
        if (trial->build.order)
            judge_build(trial);
        if (is_good(trial))
            submit_launch(trial);
    }
    run_jobs(probe);
    for (struct trial *trial = trials; trial < end; trial++) {
        if (trial->launch.job.answer) {
            judge_launch(trial);
            retry_within_promise(trial);
        }
        report_add(runs_by_device, id_of(trial->device.entry), js_share(trial->launch.entry));
        launch_free(&trial->launch);
        job_free(&trial->build);
        text_free(&trial->binary);
    }
    free(trials);
}

/* The devices that have so many others of their driver before them. */
static struct devices devices_of_rank(const struct devices *devices, size_t rank)
{
    struct devices chosen = {0};
    for (size_t i = 0; i < devices->count; i++) {
        size_t before = 0;
        for (size_t other = 0; other < i; other++)
            before += devices->items[other].driver == devices->items[i].driver;
        if (before == rank)
            *APPEND(chosen.items, chosen.count) = devices->items[i];
    }
    return chosen;
}

static void end_workers_that_failed(const struct probe *probe)
{
    JS_EACH (run, js_get(probe->report->json, "runs")) {
        const struct device device = report_device(probe->report, build_device(run));
        if (has_failed(run))
            pool_dismiss(probe->pool, probe_driver(probe, device.platform)->team);
    }
}

static void try_abilities(struct probe *probe, const struct devices *devices, uint32_t size)
{
    (void)size;
    end_workers_that_failed(probe);
    js *runs_by_device = js_object();
    for (size_t rank = 0; js_count(runs_by_device) < devices->count; rank++) {
        const struct devices together = devices_of_rank(devices, rank);
        for (size_t i = 0; i < ability_count; i++)
            try_ability(probe, &abilities[i], &together, runs_by_device);
        free(together.items);
    }
    for (size_t i = 0; i < devices->count; i++)
        js_extend(js_get(probe->report->json, "runs"),
                  js_get(runs_by_device, id_of(devices->items[i].entry)));
    js_free(runs_by_device);
}

void smoke_abilities(struct probe *probe, const struct devices *devices)
{
    test_past_layers(probe, try_abilities, devices, 0);
}
