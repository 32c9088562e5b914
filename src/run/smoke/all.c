#include "run/smoke/all.h"

#include "model/build.h"
#include "run/smoke/ability.h"
#include "run/smoke/layers.h"
#include "run/smoke/verdict.h"

/* One ability on one device. */
struct ability_check {
    struct probe *probe;
    const struct ability *ability;
    struct device device;
    /* For AS_BINARY: the build that comes first, and what it gave. */
    struct job build;
    struct text binary;
    struct launch launch;
    struct text output;
};

static struct team *team_of(const struct ability_check *check)
{
    return probe_driver(check->probe, check->device.platform)->team;
}

/* Nothing that the driver has in memory then carries over. */
static void end_workers(const struct ability_check *check)
{
    pool_dismiss(check->probe->pool, team_of(check));
}

static void run_jobs(const struct probe *probe)
{
    pool_forgive(probe->pool);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
}

static bool is_good(const struct ability_check *check)
{
    return js_is(check->launch.entry, "status", "ok");
}

static void keep_output(struct launch *launch, size_t argument, size_t at, const char *bytes,
                        size_t length)
{
    (void)argument;
    (void)at;
    text_add(&((struct ability_check *)launch->context)->output, bytes, length);
}

static void open_launch(struct ability_check *check)
{
    char *kernel = ability_kernel(check->ability);
    launch_init(&check->launch, check->probe, &check->device, kernel, NULL, "", 0);
    check->launch.on_output = keep_output;
    check->launch.context = check;
    js_set_text(check->launch.entry, "feature", check->ability->name);
    js_set(check->launch.entry, "offered", js_bool(true));
    free(kernel);
}

static void skip(const struct ability_check *check, js *offered, js *reason)
{
    js_set_text(check->launch.entry, "status", "skipped");
    js_set(check->launch.entry, "offered", offered);
    js_set(check->launch.entry, "detail", reason);
}

/* A query that failed and that could have made the offer, or NULL. */
static const char *unanswered_query(const struct ability_check *check)
{
    JS_MEMBERS (error, js_get(check->device.entry, "errors"))
        if (has_word("CL_DEVICE_VERSION CL_DEVICE_EXTENSIONS CL_DEVICE_OPENCL_C_FEATURES",
                     error.key) ||
            has_word(check->ability->queries, error.key))
            return error.key;
    return NULL;
}

static const char *obstacle_to(const struct ability_check *check)
{
    const js *compiler = property(check->device.entry, "CL_DEVICE_COMPILER_AVAILABLE");
    if (js_is_bool(compiler) && !js_as_bool(compiler) && check->ability->form != AS_SPIRV)
        return "the device has no compiler";
    /* Each ability would cost the same timeout, and tell no more. */
    const js *simplest =
        js_find(js_get(check->probe->report->json, "runs"), "device", id_of(check->device.entry));
    return js_is(simplest, "status", "timed_out") ? "even the vector addition hangs" : NULL;
}

static void skip_unless_possible(const struct ability_check *check)
{
    const struct offer offer = check->ability->offer(check->device.entry);
    const char *obstacle = offer.obstacle ? offer.obstacle : obstacle_to(check);
    if (!offer.made && unanswered_query(check))
        skip(check, NULL, js_format("the driver does not answer %s", unanswered_query(check)));
    else if (!offer.made)
        skip(check, js_bool(false), NULL);
    else if (obstacle)
        skip(check, js_bool(true), js_string(obstacle));
}

static bool keep_binary(struct job *job, const js *record, const char *data, size_t length)
{
    struct ability_check *check = job->context;
    if (js_has(record, "binary"))
        text_add(&check->binary, data, length);
    if (js_has(record, "log"))
        js_set(check->launch.entry, "log", js_format("%.*s", (int)length, data));
    return false;
}

static void submit_build(struct ability_check *check)
{
    struct job *job = &check->build;
    *job = (struct job){.on_record = keep_binary, .context = check, .heavy = true};
    job->order = probe_order(check->probe, "build", &check->device);
    js_set(job->order, "program", ability_program(check->ability, check->device.entry, &job->data));
    js_set(job->order, "binary", js_bool(true));
    team_submit(team_of(check), job);
}

static void judge_build(const struct ability_check *check)
{
    js *entry = check->launch.entry;
    if (check->build.end != JOB_DONE) {
        probe_note_fault(check->probe, &check->device, &check->build, entry);
    } else if (!check->binary.length) {
        js_set_text(entry, "status", "failed");
        js_set_text(entry, "error", js_text(check->build.answer, "error"));
        js_set_text(entry, "call", js_text(check->build.answer, "failed_call"));
    }
    if (!is_good(check))
        js_set_text(entry, "stage", "build");
    /* An application loads a binary in a later run. */
    end_workers(check);
}

static void submit_launch(struct ability_check *check)
{
    struct job *job = &check->launch.job;
    js *program = NULL;
    if (check->ability->form == AS_BINARY) {
        program = js_object();
        js_set_text(program, "form", "binary");
        program_add_part(program, &job->data, &check->binary);
    } else {
        program = ability_program(check->ability, check->device.entry, &job->data);
    }
    js_set(job->order, "program", program);
    check->ability->set_up(&check->launch, check->ability);
    launch_submit(&check->launch);
}

static void judge_launch(struct ability_check *check)
{
    ability_judge(check->ability, &check->launch, &check->output);
    text_free(&check->output);
    /* A failed kernel can leave the context unusable, or the driver's memory damaged. */
    if (!is_good(check))
        end_workers(check);
}

/* A group beyond the kernel's stated limit is nothing that the driver has promised. */
static void retry_within_promise(struct ability_check *check)
{
    if (is_good(check) || !js_flag(check->launch.job.answer, "beyond_kernel"))
        return;
    launch_free(&check->launch);
    open_launch(check);
    submit_launch(check);
    js_remove(js_get(check->launch.job.order, "groups"), "beyond_kernel");
    run_jobs(check->probe);
    judge_launch(check);
}

/* The devices are of different drivers, and so work at the same time. */
static void try_ability(struct probe *probe, const struct ability *ability,
                        const struct devices *devices, js *runs_by_device)
{
    struct ability_check *checks = xcalloc(devices->count, sizeof *checks);
    struct ability_check *const end = checks + devices->count;
    for (struct ability_check *check = checks; check < end; check++) {
        *check = (struct ability_check){probe, ability, devices->items[check - checks]};
        open_launch(check);
        skip_unless_possible(check);
        if (is_good(check) && ability->form == AS_BINARY)
            submit_build(check);
    }
    run_jobs(probe);
    for (struct ability_check *check = checks; check < end; check++) {
        if (check->build.order)
            judge_build(check);
        if (is_good(check))
            submit_launch(check);
    }
    run_jobs(probe);
    for (struct ability_check *check = checks; check < end; check++) {
        if (check->launch.job.answer) {
            judge_launch(check);
            retry_within_promise(check);
        }
        report_add(runs_by_device, id_of(check->device.entry), js_share(check->launch.entry));
        launch_free(&check->launch);
        job_free(&check->build);
        text_free(&check->binary);
    }
    free(checks);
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
