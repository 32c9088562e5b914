#include "cli/commands.h"

#include "cli/inputs.h"
#include "cli/rounds.h"
#include "device/oclgrind.h"
#include "model/trace.h"
#include "os/file.h"
#include "os/system.h"
#include "render/build/builds.h"
#include "render/replay/replay.h"
#include "render/terminal/terminal.h"
#include "replay/export/export.h"
#include "replay/replay.h"
#include "source/manifest/manifest.h"

static bool check_options(const struct options *options, struct text *error)
{
    const struct replay_options *replay = &options->replay;
    if (options->operands.count > 1)
        return fail(error, "replay takes one directory, so '%s' is one too many",
                    options->operands.items[1]);
    if (replay->export_directory && !replay->launch)
        return fail(error, "--export needs one launch; choose it with --launch");
    return !replay->export_directory || export_check_directory(replay->export_directory, error);
}

static bool read_inputs(struct replay *replay, const struct options *options, struct text *error)
{
    AUTO_FREE char *manifest = path_join(replay->directory, DEFAULT_MANIFEST);
    struct batch *batch = replay->batch;
    return check_options(options, error) && replay_open(replay, error) &&
           (!map_count(&replay->programs) ||
            manifest_gather(&batch->recipes, batch->snapshot, manifest, options, error)) &&
           replay_choose_programs(replay, error);
}

/* What a cut recording still has is replayed, since a machine that froze leaves such a one. */
static void tell_of_gaps(struct invocation *invocation, const struct recording *recording)
{
    if (recording->is_cut) {
        complain("the recording is cut: %s ends after %zu launch%s, and later ones are lost",
                 recording->index_path, recording->count, recording->count == 1 ? "" : "es");
        invocation_fail(invocation, STATUS_USAGE);
    } else if (recording->stopped) {
        put_warning("the recording has only the application's first %zu launch%s: %s",
                    recording->count, recording->count == 1 ? "" : "es", recording->stopped);
    }
}

/* Each device has one worker, which then holds all of the programs for the launches. */
static void build_programs(struct rounds *rounds)
{
    struct invocation *invocation = &rounds->invocation;
    struct builds *builds = invocation->report->builds;
    struct builds failed = {0};
    struct batch_run run;
    batch_run_start(&run, &rounds->batch, invocation->probe.pool, 1, &rounds->wants);
    do
        progress_count_builds(run.done, run.total, batch_run_seconds_left(&run));
    while (batch_run_step(&run));
    batch_run_end(&run);
    progress_count_builds(0, 0, 0);
    progress_clear();
    for (size_t i = 0; i < batch_size(&rounds->batch); i++) {
        const struct build build =
            batch_build(&rounds->batch, i / rounds->compilers.count, i % rounds->compilers.count);
        *APPEND(builds->items, builds->count) = build;
        if (outcome_is_failure(build.verdict.outcome))
            *APPEND(failed.items, failed.count) = build;
    }
    const struct diagnostic_view view = {.verbose = invocation->options->verbose, .quiet = true};
    if (failed.count)
        render_build_diagnostics(invocation->report, &failed, &view);
    free(failed.items);
}

static bool replay_all(struct replay *replay, bool shows_progress, struct text *error)
{
    const struct replayed_launches *results = replay->probe->report->launches;
    const double started = clock_seconds();
    size_t shown = 0;
    bool good = true;
    for (size_t i = 0; good && i < replay->chosen_count; i++) {
        const double seconds_left =
            i ? (clock_seconds() - started) / (double)i * (double)(replay->chosen_count - i) : 0;
        if (shows_progress)
            progress_count_launches(i, replay->chosen_count, seconds_left);
        good = replay_launch(replay, replay->chosen[i], error);
        for (; shown < results->count; shown++)
            render_new_reports(&results->items[shown]);
    }
    progress_count_launches(0, 0, 0);
    return good;
}

static void replay_and_show(struct rounds *rounds, struct replay *replay)
{
    struct invocation *invocation = &rounds->invocation;
    const struct options *options = invocation->options;
    AUTO(text_free) struct text error = {0};
    tell_of_gaps(invocation, &replay->recording);
    batch_set_compilers(&rounds->batch, &rounds->compilers);
    if (rounds->batch.refusal) {
        rounds_complain(rounds, rounds->batch.refusal);
        return;
    }
    build_programs(rounds);
    const bool is_whole = replay_all(replay, !options->quiet, &error);
    const struct replay_view view = {replay->directory, options->replay.export_directory,
                                     options->run.check, options->run.tolerance.relative,
                                     options->quiet};
    if (!is_whole) {
        rounds_complain(rounds, text_view(&error));
        return;
    }
    if (options->json)
        render_replay_problems(invocation->report);
    else
        render_replay(invocation->report, &view);
    invocation_fail(invocation, replay_exit_status(invocation->report->launches));
}

enum exit_status command_replay(const struct options *options)
{
    struct rounds rounds = {.wants = {.signatures = true,
                                      .resources = true,
                                      .launch = true,
                                      .lasting = true,
                                      .dependencies = options->replay.export_directory != NULL},
                            .batch.snapshot = snapshot_new()};
    struct replay replay = {options->operands.count ? options->operands.items[0]
                                                    : DEFAULT_TRACE_DIRECTORY,
                            &options->replay,
                            &options->run,
                            &rounds.invocation.probe,
                            &rounds.batch,
                            usable_memory(),
                            options->verbose};
    AUTO(text_free) struct text error = {0};
    if (options->run.check)
        oclgrind_lift_limits();
    if (!read_inputs(&replay, options, &error)) {
        complain("%s", text_view(&error));
    } else if (invocation_open(&rounds.invocation, options, CACHES_BYPASSED)) {
        rounds.invocation.report->launches->is_present = true;
        if (choose_compilers(&rounds, false))
            replay_and_show(&rounds, &replay);
    }
    replay_close(&replay);
    return rounds_close(&rounds);
}
