#include "cli/commands.h"

#include "cli/invocation.h"
#include "doctor/findings.h"
#include "model/run.h"
#include "os/scratch.h"
#include "render/run/abilities.h"
#include "render/run/runs.h"
#include "render/terminal/terminal.h"
#include "run/smoke/all.h"
#include "run/smoke/smoke.h"

static bool any_has(const js *runs, const char *key)
{
    JS_EACH (run, runs)
        if (js_has(run, key))
            return true;
    return false;
}

/* Drivers write files as they compile, which some put off until the launch. */
static bool may_need_files(const js *run)
{
    return has_word("failed crashed", js_text_or(run, "status", "?")) &&
           has_word("build launch read", js_text_or(run, "stage", "?"));
}

/* What the machine withholds from the run's driver, as a finding that is made once; or NULL. */
static const js *excuse_for(struct report *report, const js *run)
{
    const struct device device = report_device(report, js_text(run, "device"));
    JS_EACH (earlier, js_get(report->json, "findings"))
        if (has_word("cache-full cache-unwritable", js_text_or(earlier, "code", "?")) &&
            js_equal(js_get(earlier, "driver"), js_get(device.platform, "driver")))
            return earlier;
    const js *cache = finding_of_cache(report, device.driver, js_text(run, "detail"));
    if (cache || !directory_lacks_room(usual_temporary_directory(), COMPILER_ROOM_MIB))
        return cache;
    const js *full = js_find(js_get(report->json, "findings"), "code", "tmpdir-full");
    return full ? full : finding_of_full_directory(report, usual_temporary_directory(), "error");
}

/* A run that failed for want of a place for its files is no verdict on the device. */
static void excuse_runs(struct invocation *invocation)
{
    JS_EACH (run, js_get(invocation->report->json, "runs")) {
        const js *excuse = may_need_files(run) ? excuse_for(invocation->report, run) : NULL;
        if (!excuse)
            continue;
        js_set_text(run, "status", js_has(run, "feature") ? "skipped" : "failed");
        js_set_text(run, "stage", js_has(run, "feature") ? NULL : "check");
        js_set(run, "detail",
               js_format("%s. %s", js_text(excuse, "message"), js_text(excuse, "advice")));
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
    struct devices tried = {0};
    for (size_t i = 0; i < invocation->selection.devices.count; i++) {
        const struct device *device = &invocation->selection.devices.items[i];
        const js *first =
            js_find(js_get(invocation->report->json, "runs"), "device", id_of(device->entry));
        if (!js_is(first, "stage", "check"))
            *APPEND(tried.items, tried.count) = *device;
    }
    smoke_abilities(&invocation->probe, &tried);
    excuse_runs(invocation);
    free(tried.items);
}

/* False if -d asks for a device that has no saved run. Without -d, that is only worth a warning. */
static bool check_all_were_tried(const struct invocation *invocation, const js *runs)
{
    const struct devices *devices = &invocation->selection.devices;
    bool complete = true;
    for (size_t i = 0; i < devices->count; i++) {
        const char *id = id_of(devices->items[i].entry);
        if (js_find(runs, "device", id))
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
    js *kept = js_array();
    JS_EACH (run, js_get(invocation->report->json, "runs"))
        if (js_text(run, "device") &&
            report_device(invocation->report, js_text(run, "device")).entry)
            js_push(kept, js_share(run));
    js_set(invocation->report->json, "runs", kept);
    /* Only the vector addition has a size, which tells these runs from those of `run`. */
    if (any_has(kept, options->all ? "feature" : "size"))
        return check_all_were_tried(invocation, kept);
    complain("the report %s has no such results; save one with 'clprobe smoke%s --json'",
             options->from, options->all ? " --all" : "");
    return false;
}

static void conclude_smoke(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    const js *runs = js_get(invocation->report->json, "runs");
    const bool has_abilities = any_has(runs, "feature");
    runs_from_json(invocation->report);
    invocation_judge_runs(invocation);
    /* Applications get the layer, so no device computes for them. */
    JS_EACH (driver, js_get(invocation->report->json, "drivers"))
        if (js_has(driver, "with_layers") && js_flag(driver, "selected"))
            invocation_fail(invocation, STATUS_DRIVER_FAULT);
    /* In the table a crash is one more way to be broken, and leaves nothing out. */
    if (has_abilities && status_of_runs(runs) != STATUS_OK)
        invocation_fail(invocation, STATUS_FAILED);
    if (options->json)
        render_run_problems(invocation->report, options->verbose);
    else if (has_abilities)
        render_abilities(invocation->report, options->quiet, options->verbose);
    else
        render_smoke(invocation->report, options->quiet, options->verbose);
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
