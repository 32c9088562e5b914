/* The commands build and kernels. */
#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/rounds.h"
#include "cli/scan.h"
#include "model/run.h"
#include "render/build/builds.h"
#include "render/build/scanned.h"
#include "render/run/runs.h"
#include "render/terminal/terminal.h"
#include "run/smoke/smoke.h"

/* On the devices where every program was built. */
static void smoke_after_build(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    const js *builds = js_get(invocation->report->json, "builds");
    struct devices devices = report_devices(invocation->report);
    size_t kept = 0;
    for (size_t i = 0; i < devices.count; i++) {
        const char *id = id_of(devices.items[i].entry);
        bool good = js_count(builds) > 0;
        JS_EACH (build, builds)
            good &= js_is(build, "status", "ok") || js_is(build, "status", "skipped") ||
                    !(js_is(build, "device", id) ||
                      js_has_string(js_get(build, "identical_devices"), id));
        if (good)
            devices.items[kept++] = devices.items[i];
    }
    devices.count = kept;
    smoke_devices(&invocation->probe, &devices, (uint32_t)options->size);
    free(devices.items);
    invocation_fail(invocation, status_of_runs(js_get(invocation->report->json, "runs")));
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
        render_unbuilt(rounds->invocation.report);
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
        .diagnostics_only = options->json,
    };
    struct rounds rounds;
    outputs_claim_stdout(options);
    const bool ready = rounds_open(&rounds, options, wants, listing);
    while (ready && rounds_next(&rounds)) {
        view.each = rounds.batch.recipes.each;
        render_builds(rounds.invocation.report, &view);
        if (listing)
            show_unbuilt(&rounds);
        if (options->smoke)
            smoke_after_build(&rounds.invocation);
    }
    return rounds_close(&rounds);
}
