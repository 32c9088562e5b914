/* The commands build and kernels. */
#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/rounds.h"
#include "model/run.h"
#include "render/build/builds.h"
#include "render/run/runs.h"
#include "render/terminal/terminal.h"
#include "run/smoke/smoke.h"

static bool all_built_on(const struct builds *builds, const char *id)
{
    EACH (build, builds->items, builds->count)
        if (outcome_is_failure(build->verdict.outcome) &&
            (equal(build->device, id) || list_has(&build->identical_devices, id)))
            return false;
    return builds->count != 0;
}

static void smoke_after_build(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    struct devices devices = report_devices(invocation->report);
    size_t kept = 0;
    EACH (device, devices.items, devices.count)
        if (all_built_on(invocation->report->builds, id_of(device->entry)))
            devices.items[kept++] = *device;
    devices.count = kept;
    smoke_devices(&invocation->probe, &devices, (uint32_t)options->size);
    free(devices.items);
    invocation_fail(invocation, runs_exit_status(invocation->report->runs));
    if (kept && !options->json && !options->quiet)
        put_block(OUT, "", "\nSmoke test\n");
    if (options->json)
        render_run_problems(invocation->report, options->verbose);
    else
        render_smoke(invocation->report, options->quiet, options->verbose);
}

static void show_unbuilt(const struct rounds *rounds)
{
    const struct options *options = rounds->invocation.options;
    scan_unbuilt(rounds->invocation.report, &rounds->batch);
    if (!options->json && !options->quiet)
        (options->brief ? render_brief : render_unbuilt)(rounds->invocation.report);
}

enum exit_status command_build(const struct options *options)
{
    if (options->scan)
        return command_scan(options);
    const bool listing = options->command->bit == KERNELS;
    const struct build_wants wants = {.signatures = listing || options->json,
                                      .resources = options->resources,
                                      .list_only = listing && !options->resources &&
                                                   !options->output && !options->assembly};
    struct build_view view = {
        .diagnostics = {.raw_log = options->raw_log,
                        .verbose = options->verbose,
                        .quiet = options->quiet,
                        .max_errors = options->max_errors},
        .kernels = options->resources ? KERNEL_RESOURCES
                   : listing          ? KERNEL_SIGNATURES
                                      : KERNEL_ARITIES,
        .diagnostics_only = options->json || options->brief,
    };
    struct rounds rounds;
    outputs_claim_stdout(options);
    const bool ready = rounds_open(&rounds, options, wants, listing);
    while (ready && rounds_next(&rounds)) {
        view.each = rounds.batch.recipes.each;
        render_builds(rounds.invocation.report, &view);
        if (listing)
            show_unbuilt(&rounds);
        if (!view.diagnostics_only)
            render_causes(rounds.invocation.report->builds);
        if (options->smoke)
            smoke_after_build(&rounds.invocation);
    }
    return rounds_close(&rounds);
}
