#include "cli/rounds.h"

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "doctor/doctor.h"
#include "model/run.h"
#include "os/scratch.h"
#include "os/system.h"
#include "render/build/builds.h"
#include "render/terminal/terminal.h"

/* Cancelling costs the warm worker, so a short build may finish although it is outdated. */
enum { PATIENCE_SECONDS = 2 };

static const char *reason_not_to_start(const struct options *options, const struct batch *batch)
{
    if (options->brief && options->resources)
        return "--brief has no room for --resources; choose one of them";
    if (options->size && !options->smoke)
        return "--size goes with --smoke";
    if (options->smoke && options->targets.count && !options->selectors.count)
        return "--smoke needs a device, and a target cannot run anything; add -d";
    /* Under --watch a broken file may yet be mended; among many it costs only itself. */
    if (!batch->refusal && batch->recipes.count == 1 && !options->watch)
        return batch->requests[0].refusal;
    return options->watch && batch->may_be_mended ? NULL : batch->refusal;
}

static void start_watching(struct rounds *rounds)
{
    rounds->watcher = xcalloc(1, sizeof *rounds->watcher);
    watcher_open(rounds->watcher);
    rounds->fresh_status = rounds->invocation.status;
    report_checkpoint(rounds->invocation.report);
}

bool rounds_open(struct rounds *rounds, const struct options *options, struct build_wants wants,
                 bool one_device)
{
    *rounds = (struct rounds){.wants = wants};
    rounds->wants.binary = options->output != NULL;
    rounds->wants.assembly = options->assembly != NULL;
    rounds->wants.dependencies = options->depfile || options->watch;
    rounds->wants.source = options->verbose;
    inputs_read(&rounds->batch, options);
    const char *reason = reason_not_to_start(options, &rounds->batch);
    if (reason) {
        complain("%s", reason);
        return false;
    }
    if (!invocation_open(&rounds->invocation, options,
                         options->compile.verbatim ? CACHES_UNTOUCHED : CACHES_BYPASSED))
        return false;
    if (!choose_compilers(rounds, one_device)) {
        if (options->watch && options->json)
            put_report(rounds->invocation.report, false);
        return false;
    }
    batch_set_compilers(&rounds->batch, &rounds->compilers);
    if (options->watch)
        start_watching(rounds);
    return true;
}

static bool is_outdated(const struct rounds *rounds)
{
    AUTO(batch_free) struct batch now = {0};
    inputs_read(&now, rounds->invocation.options);
    return !batch_equals(&now, &rounds->batch);
}

/* False if a watched file may have changed meanwhile. A long build is then given up. */
static bool build_batch(struct rounds *rounds)
{
    struct batch_run run;
    bool disturbed = false;
    pool_forgive(rounds->invocation.probe.pool);
    batch_run_start(&run, &rounds->batch, rounds->invocation.probe.pool,
                    (size_t)rounds->invocation.options->jobs, &rounds->wants);
    do {
        progress_count_builds(run.done, run.total, batch_run_seconds_left(&run));
        if (rounds->watcher && clock_seconds() - run.started >= PATIENCE_SECONDS &&
            watcher_wait(rounds->watcher, 0)) {
            disturbed = true;
            if (is_outdated(rounds))
                break;
        }
    } while (batch_run_step(&run));
    batch_run_end(&run);
    progress_count_builds(0, 0, 0);
    if (batch_is_built(&rounds->batch))
        rebuild_past_layers(rounds);
    progress_clear();
    return !disturbed && !(rounds->watcher && watcher_wait(rounds->watcher, 0));
}

/* Reads the files anew, keeping the results that still hold. True if anything has changed. */
static bool read_again(struct rounds *rounds)
{
    AUTO(batch_free) struct batch earlier = rounds->batch;
    inputs_read(&rounds->batch, rounds->invocation.options);
    batch_set_compilers(&rounds->batch, &rounds->compilers);
    batch_inherit(&rounds->batch, &earlier);
    return !batch_equals(&rounds->batch, &earlier) || batch_has_stale_result(&earlier);
}

/* Returns with new results, once the files are known to be still the ones that were built. */
static void build_next_save(struct rounds *rounds)
{
    for (bool news = !rounds->count;; news |= read_again(rounds)) {
        if (!watch_batch(rounds->watcher, &rounds->batch))
            continue;
        if (!batch_is_built(&rounds->batch) && !build_batch(rounds))
            continue;
        if (!news)
            await_save(rounds->watcher);
        else if (!batch_has_refusal(&rounds->batch) || !await_reappearance(rounds->watcher))
            return;
    }
}

/* A crash on an earlier save says nothing about this one. */
static void reset_report(struct report *report)
{
    report_rewind(report);
    builds_free(report->builds);
    runs_free(report->runs);
}

/* For a result that may be NULL: the MiB that must be free for its failure to have another cause.
 */
static unsigned room_to_check(const struct result *result)
{
    /* What several workers wrote at once is gone by now. */
    enum { AFTER_A_COMPLAINT_MIB = 64 };
    if (!result || !outcome_is_failure(result->build.verdict.outcome))
        return 0;
    if (contains(result->build.output.data, "No space left") ||
        contains(result->build.log.data, "No space left"))
        return AFTER_A_COMPLAINT_MIB;
    return build_fails_unexplained(&result->build) ? COMPILER_ROOM_MIB : 0;
}

/* A failure that names no line may be the fault of neither the program nor the driver. */
static bool complain_of_full_disk(struct invocation *invocation, const struct batch *batch)
{
    size_t room = 0;
    for (size_t i = 0; i < batch_size(batch); i++) {
        const struct result *result = batch->results[i];
        if (!room_to_check(result))
            continue;
        room = size_max(room, room_to_check(result));
        const struct finding *cache =
            blame_full_cache(&invocation->probe, batch_compiler_at(batch, i)->device.driver,
                             result->build.verdict.detail);
        if (cache) {
            complain("%s. %s", cache->message, cache->advice);
            return true;
        }
    }
    if (!room || !directory_lacks_room(scratch_parent(), (unsigned)room))
        return false;
    complain("%s; make room, or set TMPDIR",
             blame_full_directory(invocation->report, scratch_parent())->message);
    return true;
}

/* A run that has checked nothing must not pass. */
static void report_if_all_skipped(struct invocation *invocation, const struct builds *builds)
{
    enum { MOST_REASONS = 3 };
    AUTO(list_free) struct list reasons = {0};
    EACH (build, builds->items, builds->count) {
        if (build->verdict.outcome != OUTCOME_SKIPPED)
            return;
        if (reasons.count < MOST_REASONS)
            list_add_once(&reasons, build->verdict.detail);
    }
    if (!builds->count)
        return;
    AUTO_FREE char *joined = list_join(&reasons, "; ");
    const struct finding *finding = finding_add(
        invocation->report, CODE_NOTHING_BUILT, SEVERITY_ERROR, build_file(builds->items),
        "nothing was built, since every build is skipped (%s)", joined);
    complain("%s", finding->message);
    invocation_fail(invocation, STATUS_NO_DEVICE);
}

static void report_builds(struct invocation *invocation, const struct batch *batch)
{
    struct builds *builds = invocation->report->builds;
    if (batch->refusal) {
        refuse_input(invocation, options_subject(invocation->options), batch->refusal);
        return;
    }
    warn_of_unused_options(&batch->recipes, batch->compilers);
    if (complain_of_full_disk(invocation, batch)) {
        invocation_fail(invocation, STATUS_USAGE);
        return;
    }
    hint_manifest_options(batch, invocation->options);
    for (size_t r = 0; r < batch->recipes.count; r++) {
        const struct request *request = &batch->requests[r];
        if (request->refusal)
            refuse_input(invocation, request->recipe->files.items[0], request->refusal);
        for (size_t c = 0; !request->refusal && c < batch->compilers->count; c++) {
            const struct build build = batch_build(batch, r, c);
            *APPEND(builds->items, builds->count) = build;
            driver_record_fault(batch->compilers->items[c].device.driver, &build.verdict);
        }
    }
    invocation_fail(invocation, builds_exit_status(builds));
    report_if_all_skipped(invocation, builds);
}

static void put_time_of_round(void)
{
    AUTO(text_free) struct text time = {0};
    describe_time_of_day(&time);
    put_line(ERR, DIM, "--- %s ---", text_view(&time));
}

static void show_watch_status(struct rounds *rounds)
{
    const bool failing = rounds->invocation.status != STATUS_OK;
    if (failing)
        render_failing(rounds->invocation.report, rounds->complaint);
    else
        render_all_well(rounds->invocation.report, rounds->was_failing);
    rounds->was_failing = failing;
}

static void forget_failures(struct rounds *rounds)
{
    rounds->earlier_status = status_worst(rounds->earlier_status, rounds->invocation.status);
    rounds->invocation.status = rounds->fresh_status;
    set_string(&rounds->complaint, NULL);
}

/* False if the last round's results could not be written. */
static bool watch_for_round(struct rounds *rounds)
{
    const bool json = rounds->invocation.options->json;
    invocation_name_layers(&rounds->invocation);
    if (rounds->count && json)
        put_report(rounds->invocation.report, false);
    if (rounds->count && is_terminal(ERR))
        show_watch_status(rounds);
    if (!terminal_flush())
        return false;
    forget_failures(rounds);
    build_next_save(rounds);
    reset_report(rounds->invocation.report);
    if (!json)
        put_time_of_round();
    return true;
}

bool rounds_next(struct rounds *rounds)
{
    if (rounds->watcher ? !watch_for_round(rounds) : rounds->count > 0)
        return false;
    if (!rounds->watcher)
        build_batch(rounds);
    rounds->count++;
    report_builds(&rounds->invocation, &rounds->batch);
    outputs_write(&rounds->invocation, &rounds->batch);
    return true;
}

void rounds_complain(struct rounds *rounds, const char *reason)
{
    complain("%s", reason);
    set_string(&rounds->complaint, reason);
    invocation_fail(&rounds->invocation, STATUS_USAGE);
}

enum exit_status rounds_close(struct rounds *rounds)
{
    invocation_fail(&rounds->invocation, rounds->earlier_status);
    free(rounds->complaint);
    if (rounds->watcher)
        watcher_close(rounds->watcher);
    free(rounds->watcher);
    batch_free(&rounds->batch);
    compilers_free(&rounds->compilers);
    targets_free(&rounds->targets);
    return rounds->invocation.report ? invocation_finish(&rounds->invocation) : STATUS_USAGE;
}
