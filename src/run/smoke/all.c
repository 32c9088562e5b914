/* Checks that what devices advertise really works. */
#include "run/smoke/ability.h"

/* One ability on one device. */
struct ability_test {
    const struct ability *ability;
    struct launch launch;
    /* For AS_BINARY: the build that comes first, and what it gave. */
    struct job build;
    struct text binary;
};

/* Nothing that the driver has in memory then carries over. */
static void end_workers(const struct probe *probe, const struct device *device)
{
    pool_dismiss(probe->pool, probe_team(probe, device));
}

static void run_jobs(const struct probe *probe)
{
    pool_forgive(probe->pool);
    pool_run(probe->pool, ONE_JOB_PER_TEAM);
}

static void open_launch(struct ability_test *test, struct probe *probe, struct device device)
{
    AUTO_FREE char *kernel = xformat("check_%s", test->ability->name);
    launch_init(&test->launch, probe, &device, kernel);
    test->launch.run.feature = xstrdup(test->ability->name);
    test->launch.run.offered = ANSWER_YES;
}

/* A query that failed and that could have made the offer, or NULL. */
static const char *unanswered_query(const struct ability_test *test)
{
    JS_MEMBERS (error, query_errors(test->launch.device.entry))
        if (has_word("CL_DEVICE_VERSION CL_DEVICE_EXTENSIONS CL_DEVICE_OPENCL_C_FEATURES",
                     error.key) ||
            has_word(test->ability->queries, error.key))
            return error.key;
    return NULL;
}

static const char *hindrance_to(const struct ability_test *test)
{
    const struct launch *launch = &test->launch;
    const js *compiler = property(launch->device.entry, "CL_DEVICE_COMPILER_AVAILABLE");
    if (js_is_bool(compiler) && !js_as_bool(compiler) && test->ability->form != AS_SPIRV)
        return "the device has no compiler";
    /* Each ability would cost the same timeout, and tell no more. */
    const struct run *simplest = runs_find(launch->probe->report->runs, launch->run.device);
    return simplest && simplest->verdict.outcome == OUTCOME_TIMED_OUT
               ? "even the vector addition hangs"
               : NULL;
}

static void skip_unless_possible(struct ability_test *test)
{
    struct run *run = &test->launch.run;
    const struct offer offer = offer_of(test->ability, test->launch.device.entry);
    const char *hindrance = offer.hindrance ? offer.hindrance : hindrance_to(test);
    const char *unanswered = unanswered_query(test);
    if (!offer.made) {
        AUTO_FREE char *reason =
            unanswered ? xformat("the driver does not answer %s", unanswered) : NULL;
        run->offered = unanswered ? ANSWER_UNKNOWN : ANSWER_NO;
        run_fail(run, OUTCOME_SKIPPED, RUN_STAGE_NONE, reason);
    } else if (hindrance) {
        run_fail(run, OUTCOME_SKIPPED, RUN_STAGE_NONE, hindrance);
    }
}

static bool keep_binary(struct job *job, const js *json, const char *data, size_t length)
{
    struct ability_test *test = job->context;
    struct build_record record = {0};
    codec_decode(&build_record_codec, &record, json);
    if (record.kind == RECORD_BINARY)
        text_add(&test->binary, data, length);
    if (record.kind == RECORD_LOG) {
        free(test->launch.run.log);
        test->launch.run.log = xstrndup(data, length);
    }
    codec_release(&kernel_codec, &record.kernel);
    return record.kind != RECORD_OTHER;
}

static void submit_build(struct ability_test *test)
{
    const struct launch *launch = &test->launch;
    const struct device_address address = probe_address(launch->probe, &launch->device);
    struct build_order order = {.binary = true};
    struct job *job = &test->build;
    *job = (struct job){.on_record = keep_binary, .context = test, .heavy = true};
    ability_program(test->ability, launch, &order.program, &job->data);
    job->order = order_encode("build", &device_address_codec, &address);
    codec_encode_into(job->order, &build_order_codec, &order);
    program_spec_free(&order.program);
    team_submit(probe_team(launch->probe, &launch->device), job);
}

static void judge_build(struct ability_test *test)
{
    struct launch *launch = &test->launch;
    launch_blame_driver(launch, &test->build);
    if (test->build.end != JOB_DONE || !test->binary.length)
        launch_take_failure(launch, &test->build, RUN_STAGE_BUILD);
    if (run_is_ok(&launch->run) && !test->binary.length)
        run_fail(&launch->run, OUTCOME_FAILED, RUN_STAGE_BUILD, NULL);
    /* An application loads a binary in a later run. */
    end_workers(launch->probe, &launch->device);
}

static void submit_launch(struct ability_test *test, bool may_exceed_kernel_limit)
{
    struct launch *launch = &test->launch;
    struct program_spec *program = &launch->order.program;
    if (test->ability->form == AS_BINARY) {
        program->form = PROGRAM_BINARY;
        program_spec_add_part(program, &launch->job.data, test->binary.data, test->binary.length);
    } else {
        ability_program(test->ability, launch, program, &launch->job.data);
    }
    test->ability->set_up(launch, test->ability);
    launch->order.groups.beyond_kernel &= may_exceed_kernel_limit;
    launch_submit(launch);
}

static void judge_launch(struct ability_test *test)
{
    struct launch *launch = &test->launch;
    if (run_is_ok(&launch->run))
        ability_judge(test->ability, launch);
    /* A failed kernel can leave the context unusable, or the driver's memory damaged. */
    if (launch->job.order && !run_is_ok(&launch->run))
        end_workers(launch->probe, &launch->device);
}

/* The devices are of different drivers, and so work at the same time. */
static void try_ability(struct probe *probe, const struct ability *ability,
                        const struct devices *devices, struct runs *runs)
{
    AUTO_FREE struct ability_test *tests = xcalloc(devices->count, sizeof *tests);
    EACH (test, tests, devices->count) {
        test->ability = ability;
        open_launch(test, probe, devices->items[test - tests]);
        skip_unless_possible(test);
        if (run_is_ok(&test->launch.run) && ability->form == AS_BINARY)
            submit_build(test);
    }
    run_jobs(probe);
    EACH (test, tests, devices->count) {
        if (test->build.order)
            judge_build(test);
        if (run_is_ok(&test->launch.run))
            submit_launch(test, true);
    }
    run_jobs(probe);
    EACH (test, tests, devices->count) {
        judge_launch(test);
        /* A group beyond the kernel's stated limit is nothing that the driver has promised. */
        if (!run_is_ok(&test->launch.run) && test->launch.exceeds_kernel_limit) {
            launch_free(&test->launch);
            open_launch(test, probe, devices->items[test - tests]);
            submit_launch(test, false);
            run_jobs(probe);
            judge_launch(test);
        }
        runs_add(runs, &test->launch.run);
        launch_free(&test->launch);
        job_free(&test->build);
        text_free(&test->binary);
    }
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

static struct runs try_abilities(struct probe *probe, const struct devices *devices, uint32_t size)
{
    (void)size;
    EACH (run, probe->report->runs->items, probe->report->runs->count) {
        const struct device device = report_device(probe->report, run->device);
        if (outcome_is_failure(run->verdict.outcome))
            end_workers(probe, &device);
    }
    AUTO(runs_free) struct runs by_ability = {0};
    for (size_t rank = 0; by_ability.count < devices->count * ability_count; rank++) {
        AUTO(devices_free) struct devices together = devices_of_rank(devices, rank);
        EACH (ability, abilities, ability_count)
            try_ability(probe, ability, &together, &by_ability);
    }
    struct runs by_device = {0};
    EACH (device, devices->items, devices->count)
        EACH (run, by_ability.items, by_ability.count)
            if (equal(run->device, id_of(device->entry)))
                runs_add(&by_device, run);
    return by_device;
}

void smoke_abilities(struct probe *probe, const struct devices *devices)
{
    struct runs runs = test_past_layers(probe, try_abilities, devices, 0);
    runs_extend(probe->report->runs, &runs);
}
