#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/rounds.h"
#include "model/run.h"
#include "os/capacity.h"
#include "render/build/builds.h"
#include "render/run/runs.h"
#include "render/run/warnings.h"
#include "render/terminal/terminal.h"
#include "run/enlarge.h"
#include "run/execute.h"
#include "run/plan/runners.h"
#include "run/plan/saves.h"
#include "run/smoke/smoke.h"

static void set_limits(struct run_plan *plan, const struct compilers *compilers)
{
    /* A value is held here, in the request, in the worker and, on a CPU, by the device. */
    enum { COPIES_OF_A_VALUE = 6 };
    uint64_t largest = 0;
    for (size_t i = 0; i < compilers->count; i++) {
        const uint64_t limit = property_uint(compilers->items[i].device.entry,
                                             "CL_DEVICE_MAX_MEM_ALLOC_SIZE", SIZE_MAX);
        largest = limit > largest ? limit : largest;
    }
    const uint64_t share = usable_memory() / COPIES_OF_A_VALUE;
    plan->device_limit = largest < SIZE_MAX / 2 ? (size_t)largest : SIZE_MAX / 2;
    plan->host_limit = share < SIZE_MAX / 4 ? (size_t)share : SIZE_MAX / 4;
}

static void execute_and_save(struct invocation *invocation, struct run_plan *plan,
                             struct batch *batch)
{
    const size_t count = plan->options->saves.count;
    struct text *saves = xcalloc(count, sizeof *saves);
    run_execute(plan, saves);
    if (smoke_blames_layers(&invocation->probe)) {
        restore_guesses(plan);
        run_execute(plan, saves);
    }
    outputs_save(invocation, batch, saves);
    for (size_t i = 0; i < count; i++)
        text_free(&saves[i]);
    free(saves);
}

static void run_kernel(struct rounds *rounds)
{
    struct invocation *invocation = &rounds->invocation;
    struct batch *batch = &rounds->batch;
    const struct options *options = invocation->options;
    const js *builds = js_get(invocation->report->json, "builds");
    struct run_plan plan = {.options = &options->run, .probe = &invocation->probe, .batch = batch};
    runners_gather(&plan);
    if (!plan.runner_count && options->run.check && js_count(builds) &&
        !js_is(js_at(builds, 0), "form", "source"))
        rounds_complain(rounds, "--check needs the source, or a binary that Oclgrind made");
    if (!plan.runner_count || outputs_were_refused(invocation)) {
        outputs_save(invocation, batch, NULL);
        run_plan_free(&plan);
        return;
    }

    struct text error = {0};
    set_limits(&plan, batch->compilers);
    const bool good = run_plan_resolve(&plan, &error) && prepare_saves(&plan, &error);
    if (good)
        execute_and_save(invocation, &plan, batch);
    render_run_warnings(invocation->report);
    if (options->json)
        render_run_problems(invocation->report, options->verbose);
    else
        render_runs(invocation->report, options->quiet, options->verbose);
    if (good) {
        invocation_judge_runs(invocation);
    } else {
        rounds_complain(rounds, text_view(&error));
        outputs_save(invocation, batch, NULL);
    }
    run_plan_free(&plan);
    text_free(&error);
}

enum exit_status command_run(const struct options *options)
{
    const struct build_wants wants = {.signatures = true, .resources = true, .launch = true};
    const struct build_view view = {.diagnostics = {.raw_log = options->raw_log,
                                                    .verbose = options->verbose,
                                                    .quiet = true,
                                                    .max_errors = options->max_errors},
                                    .diagnostics_only = true};
    struct rounds rounds;
    outputs_claim_stdout(options);
    const bool ready = rounds_open(&rounds, options, wants, true);
    while (ready && rounds_next(&rounds)) {
        render_builds(rounds.invocation.report, &view);
        run_kernel(&rounds);
    }
    return rounds_close(&rounds);
}
