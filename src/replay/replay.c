#include "replay/replay.h"

#include "compile/kernels/kernels.h"
#include "replay/export/export.h"

#include <inttypes.h>

/* Memory is held before and after, in the order, in the worker, by a CPU device and as the result.
 */
enum { COPIES_OF_A_LAUNCH = 6 };

/* One launch on one device, while it is in hand. */
struct trial {
    const struct loaded_launch *loaded;
    size_t request;
    struct runner runner;
    /* NULL unless the launch has been loaded onto it. */
    struct bench *bench;
    struct attempt attempt;
    /* Its place in the report. */
    size_t index;
};

static void judge_unbuilt(const struct trial *trial, enum form form, struct replayed_launch *result)
{
    const struct build *build = &trial->runner.built->build;
    struct text detail = {0};
    if (launch_has_image(&trial->loaded->launch) && device_lacks_images(trial->runner.device)) {
        skip_launch(result, xstrdup("it uses images, which the device lacks"));
    } else if (build->verdict.outcome == OUTCOME_SKIPPED && form == FORM_BINARY) {
        skip_launch(result,
                    xstrdup("it ran a cached binary, which is for another device or driver; "
                            "record with --no-binaries, or clear the application's cache"));
    } else if (build->verdict.outcome == OUTCOME_SKIPPED) {
        skip_launch(result,
                    xformat("its program is skipped: %s", string_or(build->verdict.detail, "?")));
    } else {
        text_format(&detail, "%s does not build on this device", build_file(build));
        if (outcome_is_fault(build->verdict.outcome)) {
            text_put(&detail, ": the driver ");
            verdict_describe_fault(&detail, &build->verdict);
        }
        result->status = status_of_outcome(build->verdict.outcome);
        result->detail = text_take(&detail);
        result->is_unbuilt = true;
    }
}

static struct bench *bench_for(struct replay *replay, const struct trial *trial)
{
    AUTO_FREE char *key = xformat("%zu %s %s", trial->request, id_of(trial->runner.device->entry),
                                  trial->runner.kernel->name);
    struct map_entry *entry = map_put(&replay->benches, key);
    if (!entry->pointer) {
        entry->pointer = xcalloc(1, sizeof(struct bench));
        bench_open(entry->pointer, replay->probe, &trial->runner,
                   &replay->batch->requests[trial->request].program, replay->run_options);
    }
    return entry->pointer;
}

static void add_report(struct replayed_launch *result, const struct diagnostic *report)
{
    if (!result->diagnostics)
        result->diagnostics = xcalloc(1, sizeof *result->diagnostics);
    struct diagnostic *copy =
        diagnostics_add(result->diagnostics,
                        &(struct diagnostic){report->place, report->severity, report->message});
    EACH (note, report->notes, copy ? report->note_count : 0) {
        struct note *added = APPEND(copy->notes, copy->note_count);
        *added = (struct note){note->place, xstrdup(note->message)};
        added->place.file = copy_string(note->place.file);
        added->place.source = copy_string(note->place.source);
    }
}

/* Like reports differ in their work-items and counts, which follow the first comma. */
static char *key_of_report(const struct diagnostic *report, const struct replayed_launch *result)
{
    const char *comma = strstr(report->message, ", ");
    struct text key = {0};
    text_format(&key, "%s %s:%zu:%zu ", result->device,
                string_or(report->place.file, result->kernel), report->place.line,
                report->place.column);
    EACH (note, report->notes, report->note_count)
        text_format(&key, "%zu:%zu ", note->place.line, note->place.column);
    text_add(&key, report->message,
             comma ? (size_t)(comma - report->message) : strlen(report->message));
    return text_take(&key);
}

static void keep_new_reports(struct replay *replay, const struct diagnostics *all,
                             struct replayed_launch *result)
{
    uint64_t earlier = 0;
    EACH (report, all->items, all->count) {
        AUTO_FREE char *key = key_of_report(report, result);
        struct map_entry *first = map_put(&replay->reports, key);
        earlier = earlier ? earlier : first->number;
        if (first->number && first->number != result->number)
            continue;
        first->number = result->number;
        add_report(result, report);
    }
    if (!result->diagnostics && !result->detail && earlier)
        result->detail = xformat("Oclgrind reports the same as for launch %" PRIu64, earlier);
}

static void run_trial(struct replay *replay, struct trial *trial, struct replayed_launch *result)
{
    const struct build *build = &trial->runner.built->build;
    if (build->verdict.outcome != OUTCOME_OK) {
        judge_unbuilt(trial, replay->batch->requests[trial->request].program.form, result);
        return;
    }
    const struct kernel *kernel = trial->runner.kernel =
        kernels_find(&build->kernels, result->kernel);
    if (!kernel || !kernel->arity.known) {
        skip_launch(result, xformat("on this device %s has no such kernel", build_file(build)));
        return;
    }
    result->file = copy_string(kernel->file);
    result->line = kernel->line;
    AUTO(text_free) struct text reason = {0};
    struct bench *bench = bench_for(replay, trial);
    if (!bench_load(bench, trial->loaded, &reason)) {
        bench_unload(bench);
        skip_launch(result, text_take(&reason));
        return;
    }
    trial->bench = bench;
    judge_launch(bench, &trial->attempt, result);
    const struct run *run = &trial->attempt.launch.run;
    if (run->diagnostics)
        keep_new_reports(replay, run->diagnostics, result);
    if ((replay->is_verbose || result->status == REPLAY_FAILED ||
         result->status == REPLAY_CRASHED) &&
        (*string_or(run->printed, "") || *string_or(run->output, "")))
        result->output = xformat("%s%s", string_or(run->printed, ""), string_or(run->output, ""));
}

static void trial_free(struct trial *trial)
{
    attempt_free(&trial->attempt);
    if (trial->bench)
        bench_unload(trial->bench);
    *trial = (struct trial){0};
}

static struct replayed_launch *add_result(struct replayed_launches *results,
                                          const struct recorded_launch *launch, const js *device)
{
    struct replayed_launch *result = APPEND(results->items, results->count);
    *result = (struct replayed_launch){
        launch->number,
        xstrdup(launch->kernel),
        xstrdup(id_of(device)),
        .global = launch->global,
        .local = launch->local,
        .is_recorded_device = equal(launch->device_name, name_of(device)) &&
                              equal(launch->driver_version,
                                    string_or(property_text(device, "CL_DRIVER_VERSION"), ""))};
    return result;
}

/* An export shows the first device that goes wrong, or else the first that knows the kernel. */
static int worth_exporting(const struct trial *trial, const struct replayed_launches *results)
{
    if (!trial->loaded)
        return -1;
    const bool has_failed = replay_status_exit(results->items[trial->index].status) != STATUS_OK;
    return trial->bench ? 1 + has_failed : 0;
}

static bool export_trial(const struct replay *replay, const struct trial *trial, struct text *error)
{
    const struct exported_launch launch = {trial->loaded,
                                           &replay->batch->requests[trial->request].program,
                                           &trial->runner, trial->bench, &trial->attempt};
    return export_launch(&launch, replay->directory, replay->options->export_directory,
                         replay->run_options, error);
}

bool replay_launch(struct replay *replay, uint64_t number, struct text *error)
{
    struct replayed_launches *results = replay->probe->report->launches;
    const struct compilers *compilers = replay->batch->compilers;
    const bool exports = replay->options->export_directory != NULL;
    AUTO(loaded_launch_free) struct loaded_launch loaded = {0};
    if (!recording_load(&replay->recording, number, replay->memory / COPIES_OF_A_LAUNCH, &loaded,
                        error))
        return false;
    AUTO(trial_free) struct trial kept = {0};
    for (size_t i = 0; i < compilers->count; i++) {
        const struct device *device = &compilers->items[i].device;
        struct replayed_launch *result = add_result(results, &loaded.launch, device->entry);
        if (loaded.obstacle) {
            skip_launch(result, xstrdup(loaded.obstacle));
            continue;
        }
        const size_t request = (size_t)map_number(&replay->programs, loaded.launch.program, 0);
        AUTO(trial_free)
        struct trial trial = {&loaded,
                              request,
                              {device, batch_result(replay->batch, request, i)},
                              .index = results->count - 1};
        run_trial(replay, &trial, result);
        if (exports && worth_exporting(&trial, results) > worth_exporting(&kept, results)) {
            trial_free(&kept);
            kept = trial;
            trial = (struct trial){0};
        }
    }
    if (exports && loaded.obstacle)
        return fail(error, "launch %" PRIu64 " cannot be exported: %s", number, loaded.obstacle);
    return !kept.loaded || export_trial(replay, &kept, error);
}

void replay_close(struct replay *replay)
{
    MAP_EACH (entry, &replay->benches) {
        bench_close(entry->pointer);
        free(entry->pointer);
    }
    map_free(&replay->benches);
    map_free(&replay->programs);
    map_free(&replay->reports);
    free(replay->chosen);
    recording_close(&replay->recording);
}
