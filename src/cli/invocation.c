#include "cli/invocation.h"

#include "device/loader.h"
#include "device/quirks.h"
#include "device/select.h"
#include "doctor/findings.h"
#include "doctor/linux/inventory.h"
#include "model/device.h"
#include "model/load.h"
#include "model/run.h"
#include "os/file.h"
#include "os/scratch.h"
#include "render/device/devices.h"
#include "render/terminal/progress.h"

enum { CALL_SECONDS = 30, BUILD_SECONDS = 600 };

/* What has been said so far must not stay in a buffer during a wait. */
static void wait_quietly(const struct pool_wait *wait)
{
    (void)wait;
    terminal_flush();
}

static void wait_visibly(const struct pool_wait *wait)
{
    terminal_flush();
    if (wait)
        progress_show(wait->team_label, wait->call, wait->seconds);
    else
        progress_clear();
}

void invocation_fail(struct invocation *invocation, enum exit_status status)
{
    invocation->status = status_worst(invocation->status, status);
}

/* Without workers a report would be empty, and pass for that of a machine without drivers. */
static void insist_on_workers(struct invocation *invocation, struct text *error)
{
    const js *loader = js_get(js_get(invocation->report->json, "host"), "loader");
    if (!js_text(loader, "worker_error"))
        return;
    fail(error, "cannot start a worker process: %s", js_text(loader, "worker_error"));
    probe_close(&invocation->probe);
    report_free(invocation->report);
    invocation->report = NULL;
}

bool invocation_open(struct invocation *invocation, const struct options *options,
                     enum cache_policy caches)
{
    *invocation = (struct invocation){.options = options};
    struct text error = {0};
    if (options->from) {
        invocation->report = report_load(options->from, &error);
        if (invocation->report)
            js_set_text(invocation->report->json, "command", options->command->name);
    } else if (options->root && !is_directory(options->root)) {
        fail(&error, "--root: %s is not a directory", options->root);
    } else {
        const struct probe_settings settings = {
            .loader = options->loader ? options->loader : DEFAULT_LOADER,
            .root = options->root ? options->root : "",
            .timeouts = {options->timeout > 0 ? options->timeout : CALL_SECONDS,
                         options->timeout > 0 ? options->timeout : BUILD_SECONDS},
            .caches = caches,
            .scrutiny = options->run.check             ? SCRUTINY_FULL
                        : options->command->bit == RUN ? SCRUTINY_REPORTS
                                                       : SCRUTINY_AS_CONFIGURED,
            .without_drivers = options->command->bit == TARGETS ||
                               (options->targets.count && !options->selectors.count),
            .observer = options->quiet ? wait_quietly : wait_visibly,
        };
        probe_open(&invocation->probe, options->command->name, &settings);
        invocation->report = invocation->probe.report;
        if (options->command->bit != DOCTOR)
            insist_on_workers(invocation, &error);
    }
    if (!invocation->report)
        complain("%s", text_view(&error));
    text_free(&error);
    return invocation->report != NULL;
}

static bool mark_drivers(const struct report *report, const struct list *selectors, bool warn)
{
    const struct devices devices = report_devices(report);
    struct list unmatched = {0};
    JS_EACH (driver, js_get(report->json, "drivers"))
        js_set(driver, "selected", js_bool(selectors_name_driver(selectors, driver)));
    for (size_t s = 0; s < selectors->count; s++) {
        bool matched = false;
        for (size_t i = 0; i < devices.count; i++) {
            if (selector_matches(selectors->items[s], &devices.items[i])) {
                js_set(devices.items[i].driver, "selected", js_bool(true));
                matched = true;
            }
        }
        if (!matched)
            list_add(&unmatched, selectors->items[s]);
    }
    const bool any = selectors->count ? unmatched.count < selectors->count : devices.count > 0;
    for (size_t i = 0; any && warn && i < unmatched.count; i++)
        put_warning("no device matches -d %s", unmatched.items[i]);
    /* With no match, the faulty driver may be the very one that was meant. */
    JS_EACH (driver, any ? NULL : js_get(report->json, "drivers"))
        js_set(driver, "selected", js_bool(true));
    list_free(&unmatched);
    free(devices.items);
    return any;
}

/* "-d amd" finds an "AMD EPYC", which could be taken for a check on AMD's GPUs. */
static void point_to_targets(const struct invocation *invocation)
{
    static const char *const vendors[] = {"amd", "intel", "nvidia"};
    const struct options *options = invocation->options;
    const struct devices devices = report_devices(invocation->report);
    for (size_t v = 0; v < COUNT_OF(vendors) && options->command->bit & (BUILD | KERNELS); v++) {
        bool named = false;
        bool has_gpu = false;
        for (size_t s = 0; s < options->selectors.count; s++)
            named |= equal_nocase(options->selectors.items[s], vendors[v]);
        for (size_t i = 0; i < devices.count; i++)
            has_gpu |= device_is(devices.items[i].entry, "GPU") &&
                       selector_matches(vendors[v], &devices.items[i]);
        if (named && !has_gpu)
            put_warning("-d %s matches no GPU; to build for one that is not here, use --target %s",
                        vendors[v], vendors[v]);
    }
    free(devices.items);
}

bool invocation_mark_selected(struct invocation *invocation)
{
    const struct list *selectors = &invocation->options->selectors;
    point_to_targets(invocation);
    if (mark_drivers(invocation->report, selectors, true))
        return true;
    invocation_fail(invocation, STATUS_NO_DEVICE);
    if (default_device(invocation->report)) {
        char *wanted = list_join(selectors, " or -d ");
        complain("no device matches -d %s; there are:", wanted);
        render_list(invocation->report, ERR);
        free(wanted);
    }
    return false;
}

static void warn_of_drivers(const struct invocation *invocation, const js *except)
{
    static const char codes[] =
        "driver-crashed driver-hung layer-broken icd-malformed library-missing dependency-missing "
        "wrong-architecture not-a-driver";
    JS_EACH (finding, js_get(invocation->report->json, "findings"))
        if (finding != except && !js_is(finding, "severity", "note") &&
            has_word(codes, js_text_or(finding, "code", "?")))
            put_warning("%s", js_text_or(finding, "message", ""));
    JS_EACH (driver,
             invocation->options->verbose ? js_get(invocation->report->json, "drivers") : NULL) {
        if (*js_text_or(driver, "output", "")) {
            put_line(ERR, BOLD, "%s printed", driver_label(driver));
            put_block(ERR, "  ", js_text(driver, "output"));
        }
    }
}

void invocation_warn_of_drivers(const struct invocation *invocation)
{
    findings_about_drivers(invocation->report);
    warn_of_drivers(invocation, NULL);
}

static void explain_no_device(const struct invocation *invocation)
{
    if (invocation->options->from) {
        warn_of_drivers(invocation, NULL);
        complain("the report %s has no device", invocation->options->from);
        return;
    }
    inventory_hardware(js_get(invocation->report->json, "host"), invocation->probe.settings.root);
    inventory_software(js_get(invocation->report->json, "host"), invocation->probe.settings.root);
    inventory_needs(invocation->report, invocation->probe.settings.root);
    findings_about_drivers(invocation->report);
    findings_about_machine(invocation->report);
    const js *cause = likeliest_cause(invocation->report);
    warn_of_drivers(invocation, cause);
    complain("no OpenCL device: %s", js_text_or(cause, "message", "the cause is not known"));
    put_line(ERR, PLAIN, "Run 'clprobe doctor' for the evidence and a fix.");
}

static void warn_of_unseen(const struct invocation *invocation)
{
    JS_EACH (platform, js_get(invocation->report->json, "platforms")) {
        const js *driver = platform_driver(invocation->report, platform);
        if (js_has(driver, "visible") && !js_flag(driver, "visible") &&
            !(invocation->options->command->bit & (INFO | LIST)))
            put_warning("%s is not seen by programs that use this loader; run 'clprobe doctor'",
                        name_of(platform));
    }
}

/* A kernel that is suspect must not reach the device that -d names. */
static bool choose_simulator(struct invocation *invocation, enum query_level level)
{
    const struct list *selectors = &invocation->options->selectors;
    const js *driver = js_at(js_get(invocation->report->json, "drivers"), 0);
    invocation->selection = select_all(invocation->report);
    const struct devices *devices = &invocation->selection.devices;
    if (!devices->count || !quirk_of(devices->items, QUIRK_REPORTS_ERRORS)) {
        if (!loader_works(js_get(js_get(invocation->report->json, "host"), "loader")))
            explain_no_device(invocation);
        else if (driver)
            complain("%s gives no Oclgrind device: %s", js_text_or(driver, "library", "?"),
                     js_text_or(driver, "detail", "it is another driver"));
        complain("--check needs Oclgrind: install the package oclgrind, or name its "
                 "liboclgrind-rt-icd.so in CLPROBE_OCLGRIND");
        invocation_fail(invocation, STATUS_NO_DEVICE);
        return false;
    }
    for (size_t i = 0; i < selectors->count; i++)
        if (!contains_nocase(name_of(devices->items->entry), selectors->items[i]))
            put_warning("--check runs on Oclgrind alone, and ignores -d %s", selectors->items[i]);
    mark_drivers(invocation->report, &(struct list){0}, false);
    probe_query(&invocation->probe, &invocation->selection, level, false);
    js_set(invocation->report->json, "partial", js_bool(true));
    return true;
}

void invocation_judge_runs(struct invocation *invocation)
{
    const js *runs = js_get(invocation->report->json, "runs");
    bool may_need_room = false;
    invocation_fail(invocation, status_of_runs(runs));
    /* Drivers write files as they compile, which some put off until the launch. */
    JS_EACH (run, invocation->options->from ? NULL : runs)
        may_need_room |= has_word("failed crashed", js_text_or(run, "status", "?")) &&
                         has_word("build launch", js_text_or(run, "stage", "?"));
    if (!may_need_room || !directory_lacks_room(scratch_parent(), COMPILER_ROOM_MIB))
        return;
    const js *full = finding_of_full_directory(invocation->report, scratch_parent(), "error");
    complain("%s; make room, or set TMPDIR", js_text(full, "message"));
    invocation_fail(invocation, STATUS_USAGE);
}

bool invocation_choose_devices(struct invocation *invocation, bool one, enum query_level level)
{
    const struct options *options = invocation->options;
    if (options->run.check)
        return choose_simulator(invocation, level);
    const bool found = invocation_mark_selected(invocation);
    const bool any_exist = default_device(invocation->report) != NULL;
    if (found && one && !options->selectors.count) {
        struct list only = {0};
        list_add(&only, default_device(invocation->report));
        mark_drivers(invocation->report, &only, false);
        invocation->selection = select_devices(invocation->report, &only);
        list_free(&only);
    } else if (any_exist && options->selectors.count) {
        invocation->selection = select_devices(invocation->report, &options->selectors);
    } else {
        invocation->selection = select_all(invocation->report);
    }
    if (!options->from) {
        probe_query(&invocation->probe, &invocation->selection, level,
                    options->all && options->command->bit == INFO);
        if (options->image_formats)
            probe_image_formats(&invocation->probe, &invocation->selection.devices);
        js_set(invocation->report->json, "partial", js_bool(level != LEVEL_FULL));
    }

    selection_show_only(&invocation->selection, invocation->report);

    if (!any_exist)
        explain_no_device(invocation);
    else if (options->from)
        warn_of_drivers(invocation, NULL);
    else
        invocation_warn_of_drivers(invocation);
    warn_of_unseen(invocation);
    if (is_fault(js_get(js_get(invocation->report->json, "host"), "loader")))
        invocation_fail(invocation, STATUS_DRIVER_FAULT);
    JS_EACH (driver, js_get(invocation->report->json, "drivers"))
        if (is_fault(driver) && js_flag(driver, "selected"))
            invocation_fail(invocation, STATUS_DRIVER_FAULT);
    return found;
}

void invocation_query_all(struct invocation *invocation, bool ungated)
{
    invocation->selection = select_all(invocation->report);
    probe_query(&invocation->probe, &invocation->selection, LEVEL_FULL, ungated);
}

void invocation_name_layers(struct invocation *invocation)
{
    if (!invocation->probe.layer_broke_late || invocation->options->command->bit == DOCTOR)
        return;
    const size_t said = js_count(js_get(invocation->report->json, "findings"));
    findings_about_layers(invocation->report);
    JS_EACH (finding, js_get(invocation->report->json, "findings"))
        if (finding_index >= said)
            complain("%s (%s)", js_text(finding, "message"), js_text(finding, "evidence"));
    invocation_fail(invocation, STATUS_DRIVER_FAULT);
}

enum exit_status invocation_finish(struct invocation *invocation)
{
    invocation_name_layers(invocation);
    /* doctor has tried without them. */
    if (!js_is(invocation->report->json, "command", "doctor") &&
        layers_are_suspect(invocation->report))
        put_warning("a layer runs in the driver's process and may be the cause; "
                    "'clprobe doctor' tries without layers");
    probe_close(&invocation->probe);
    selection_free(&invocation->selection);
    if (invocation->options->json && !invocation->options->watch)
        put_report(invocation->report, true);
    report_free(invocation->report);
    return invocation->status;
}
