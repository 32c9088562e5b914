#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/rounds.h"
#include "render/build/builds.h"
#include "render/run/runs.h"
#include "run/attempt.h"

static void execute_and_save(struct invocation *invocation, struct run_plan *plan,
                             struct batch *batch)
{
    AUTO_FREE struct text *saves = xcalloc(plan->options->saves.count, sizeof *saves);
    run_execute(plan, saves);
    outputs_save(invocation, batch, saves);
    EACH (save, saves, plan->options->saves.count)
        text_free(save);
}

static void run_kernel(struct rounds *rounds)
{
    struct invocation *invocation = &rounds->invocation;
    struct batch *batch = &rounds->batch;
    const struct options *options = invocation->options;
    const struct builds *builds = invocation->report->builds;
    AUTO(run_plan_free)
    struct run_plan plan = {.options = &options->run, .probe = &invocation->probe};
    AUTO(text_free) struct text error = {0};
    runners_gather(&plan, batch);
    if (!plan.runner_count && options->run.check && builds->count &&
        builds->items->form != FORM_SOURCE)
        rounds_complain(rounds, "--check needs the source, or a binary that Oclgrind made");
    if (!plan.runner_count || outputs_were_refused(invocation) ||
        !run_plan_resolve(&plan, &error)) {
        if (error.length)
            rounds_complain(rounds, error.data);
        outputs_save(invocation, batch, NULL);
        return;
    }
    execute_and_save(invocation, &plan, batch);
    render_run_warnings(invocation->report);
    if (options->json)
        render_run_problems(invocation->report, options->verbose);
    else
        render_runs(invocation->report, options->quiet, options->verbose);
    invocation_judge_runs(invocation);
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
