#include "cli/commands.h"

#include "cli/invocation.h"
#include "doctor/doctor.h"
#include "os/scratch.h"
#include "render/run/runs.h"
#include "render/terminal/terminal.h"
#include "run/smoke/smoke.h"

static bool has_abilities(const struct runs *runs)
{
    EACH (run, runs->items, runs->count)
        if (run->feature)
            return true;
    return false;
}

/* What the machine withholds from the run's driver, as a finding that is made once; or NULL. */
static const struct finding *excuse_for(struct report *report, const struct run *run)
{
    if (!run_may_lack_files(run, RUN_STAGE_READ))
        return NULL;
    const struct finding *cache =
        blame_driver_cache(report, report_device(report, run->device).driver, run->verdict.detail);
    if (cache || !directory_lacks_room(usual_temporary_directory(), COMPILER_ROOM_MIB))
        return cache;
    const struct finding *full = finding_with_code(report, CODE_TMPDIR_FULL);
    return full ? full : blame_full_directory(report, usual_temporary_directory());
}

/* A run that failed for want of a place for its files is no verdict on the device. */
static void excuse_runs(struct invocation *invocation)
{
    EACH (run, invocation->report->runs->items, invocation->report->runs->count) {
        const struct finding *excuse = excuse_for(invocation->report, run);
        if (!excuse)
            continue;
        AUTO_FREE char *detail = xformat("%s. %s", excuse->message, excuse->advice);
        if (run->feature)
            run_fail(run, OUTCOME_SKIPPED, RUN_STAGE_NONE, detail);
        else
            run_fail(run, OUTCOME_FAILED, RUN_STAGE_CHECK, detail);
        invocation_fail(invocation, STATUS_USAGE);
    }
}

static void run_tests(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    smoke_devices(&invocation->probe, &invocation->selection.devices, (uint32_t)options->size);
    excuse_runs(invocation);
    if (!options->all)
        return;
    AUTO(devices_free) struct devices tried = {0};
    EACH (device, invocation->selection.devices.items, invocation->selection.devices.count) {
        const struct run *first = runs_find(invocation->report->runs, id_of(device->entry));
        if (!first || first->stage != RUN_STAGE_CHECK)
            *APPEND(tried.items, tried.count) = *device;
    }
    smoke_abilities(&invocation->probe, &tried);
    excuse_runs(invocation);
}

/* False if -d asks for a device that has no saved run. Without -d, that is only worth a warning. */
static bool check_all_were_tried(const struct invocation *invocation)
{
    const struct devices *devices = &invocation->selection.devices;
    bool complete = true;
    for (size_t i = 0; i < devices->count; i++) {
        const char *id = id_of(devices->items[i].entry);
        if (runs_find(invocation->report->runs, id))
            continue;
        put_warning("the report has no smoke test of device %s", id);
        complete = false;
    }
    return complete || !invocation->options->selectors.count;
}

/* Keeps the saved runs of the selected devices. False, after a message, if they will not do. */
static bool take_saved_runs(const struct invocation *invocation)
{
    const struct options *options = invocation->options;
    runs_drop_unlisted(invocation->report);
    /* Only the vector addition has a size, which tells these runs from those of `run`. */
    EACH (run, invocation->report->runs->items, invocation->report->runs->count)
        if (options->all ? run->feature != NULL : run->size > 0)
            return check_all_were_tried(invocation);
    complain("the report %s has no such results; save one with 'clprobe smoke%s --json'",
             options->from, options->all ? " --all" : "");
    return false;
}

static void conclude_smoke(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    const struct report *report = invocation->report;

    invocation_judge_runs(invocation);
    /* Applications get the layer, so no device computes for them. */
    EACH_DRIVER (driver, report)
        if (driver_is_layers_victim(driver) && driver_is_selected(driver))
            invocation_fail(invocation, STATUS_DRIVER_FAULT);
    /* In the table a crash is one more way to be broken, and leaves nothing out. */
    if (has_abilities(report->runs) && runs_exit_status(report->runs) != STATUS_OK)
        invocation_fail(invocation, STATUS_FAILED);
    if (options->json)
        render_run_problems(report, options->verbose);
    else if (has_abilities(report->runs))
        render_abilities(report, options->quiet, options->verbose);
    else
        render_smoke(report, options->quiet, options->verbose);
}

enum exit_status command_smoke(const struct options *options)
{
    struct invocation invocation;
    if (options->from && options->size) {
        complain("--size measures a device, and --from loads none");
        return STATUS_USAGE;
    }
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    if (invocation_choose_devices(&invocation, false, options->all ? LEVEL_FULL : LEVEL_LIMITS)) {
        if (!options->from)
            run_tests(&invocation);
        if (!options->from || take_saved_runs(&invocation))
            conclude_smoke(&invocation);
        else
            invocation_fail(&invocation, STATUS_USAGE);
    }
    return invocation_finish(&invocation);
}
