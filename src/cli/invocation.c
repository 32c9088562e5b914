#include "cli/invocation.h"

#include "device/oclgrind.h"
#include "device/quirks.h"
#include "device/saved.h"
#include "doctor/doctor.h"
#include "model/device.h"
#include "model/report.h"
#include "model/run.h"
#include "os/file.h"
#include "os/scratch.h"
#include "render/device/devices.h"
#include "render/terminal/terminal.h"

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

static bool diagnoses(const struct options *options)
{
    return options->command->bit & (DOCTOR | REPORT);
}

/* Without workers a report would be empty, and pass for that of a machine without drivers. */
static void insist_on_workers(struct invocation *invocation, struct text *error)
{
    const char *reason = invocation->report->host.loader.worker_error;
    if (!reason)
        return;
    fail(error, "cannot start a worker process: %s", reason);
    probe_close(&invocation->probe);
    report_free(invocation->report);
    invocation->report = NULL;
}

void warn_if_cut(const struct report *report, const char *path)
{
    if (report_may_lack_devices(report))
        put_warning("%s is only a part of clinfo's output, so the machine may have more devices",
                    path);
}

bool invocation_open(struct invocation *invocation, const struct options *options,
                     enum cache_policy caches)
{
    *invocation = (struct invocation){.options = options};
    AUTO(text_free) struct text error = {0};
    if (options->from) {
        invocation->report = report_load(options->from, &error);
        if (invocation->report) {
            report_set_command(invocation->report, options->command->name);
            warn_if_cut(invocation->report, options->from);
        }
    } else if (options->root && ON_WINDOWS) {
        fail(&error, "--root does not work on Windows, whose drivers and hardware are not files");
    } else if (options->root && !is_directory(options->root)) {
        fail(&error, "--root: %s is not a directory", options->root);
    } else {
        /* An application's launches were never meant for a simulator, which is slow. */
        const bool is_patient = options->command->bit == REPLAY && options->run.check;
        const struct probe_settings settings = {
            .loader = options->loader,
            .root = options->root ? options->root : "",
            .timeouts = {options->timeout > 0 ? options->timeout
                         : is_patient         ? BUILD_SECONDS
                                              : CALL_SECONDS,
                         options->timeout > 0 ? options->timeout : BUILD_SECONDS},
            .caches = caches,
            .scrutiny = options->run.check                         ? SCRUTINY_FULL
                        : (options->command->bit & (RUN | REPLAY)) ? SCRUTINY_REPORTS
                                                                   : SCRUTINY_AS_CONFIGURED,
            .without_drivers = options->command->bit == TARGETS ||
                               (options->targets.count && !options->selectors.count),
            .observer = options->quiet ? wait_quietly : wait_visibly,
        };
        probe_open(&invocation->probe, options->command->name, &settings);
        invocation->report = invocation->probe.report;
        if (!diagnoses(options))
            insist_on_workers(invocation, &error);
    }
    if (!invocation->report)
        complain("%s", text_view(&error));
    return invocation->report != NULL;
}

/* Sets `selected` in every driver. False if the selectors match no device. */
static bool mark_drivers(const struct report *report, const struct list *selectors)
{
    AUTO(selection_free) struct selection selection = select_devices(report, selectors);
    const bool any = selection.devices.count > 0;
    /* With no match, the faulty driver may be the very one that was meant. */
    EACH_DRIVER (driver, report)
        driver->selected = answer_of(!any || selectors_name_driver(selectors, driver));
    EACH (device, selection.devices.items, selection.devices.count)
        device->driver->selected = ANSWER_YES;
    return any;
}

static bool matches_a_device(const struct report *report, const char *selector, bool gpus_only)
{
    AUTO(devices_free) struct devices devices = report_devices(report);
    EACH (device, devices.items, devices.count)
        if (selector_matches(selector, device) && (!gpus_only || device_is(device->entry, "GPU")))
            return true;
    return false;
}

/* "-d amd" finds an "AMD EPYC", which could be taken for a check on AMD's GPUs. */
static void point_to_targets(const struct report *report, const struct list *selectors)
{
    static const char *const vendors[] = {"amd", "intel", "nvidia"};
    for (size_t v = 0; v < COUNT_OF(vendors); v++) {
        bool named = false;
        EACH (selector, selectors->items, selectors->count)
            named |= equal_nocase(*selector, vendors[v]);
        if (named && !matches_a_device(report, vendors[v], true))
            put_warning("-d %s matches no GPU; to build for one that is not here, use --target %s",
                        vendors[v], vendors[v]);
    }
}

bool invocation_mark_selected(struct invocation *invocation)
{
    const struct list *selectors = &invocation->options->selectors;
    if (invocation->options->command->bit & (BUILD | KERNELS))
        point_to_targets(invocation->report, selectors);
    if (mark_drivers(invocation->report, selectors)) {
        EACH (selector, selectors->items, selectors->count)
            if (!matches_a_device(invocation->report, *selector, false))
                put_warning("no device matches -d %s", *selector);
        return true;
    }
    invocation_fail(invocation, STATUS_NO_DEVICE);
    if (default_device(invocation->report)) {
        AUTO_FREE char *wanted = list_join(selectors, " or -d ");
        complain("no device matches -d %s; there are:", wanted);
        render_list(invocation->report, ERR);
    }
    return false;
}

bool invocation_diagnose(struct invocation *invocation)
{
    examine_machine(&invocation->probe, &invocation->options->selectors);
    invocation->report = invocation->probe.report;
    /* Unselected devices stay in the report: conflicts and missing GPUs concern them all. */
    const bool examined = invocation_mark_selected(invocation);
    findings_about_drivers(invocation->report);
    findings_about_machine(invocation->report);
    return examined;
}

static bool costs_a_driver(enum problem_code code)
{
    return code == CODE_LOADER_BROKEN || code == CODE_DRIVER_CRASHED || code == CODE_DRIVER_HUNG ||
           code == CODE_LAYER_BROKEN || code == CODE_ICD_MALFORMED ||
           code == CODE_LIBRARY_MISSING || code == CODE_DEPENDENCY_MISSING ||
           code == CODE_WRONG_ARCHITECTURE || code == CODE_NOT_A_DRIVER;
}

static void warn_of_drivers(const struct invocation *invocation, const struct finding *except)
{
    const struct findings *findings = invocation->report->findings;
    EACH (finding, findings->items, findings->count)
        if (finding != except && finding->severity != SEVERITY_NOTE &&
            costs_a_driver(finding->code))
            put_warning("%s", string_or(finding->message, ""));
    EACH_DRIVER (driver, invocation->report) {
        if (invocation->options->verbose && driver->output.length) {
            put_line(ERR, BOLD, "%s printed", driver_label(driver));
            put_block(ERR, "  ", driver->output.data);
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
    examine_files(&invocation->probe);
    findings_about_drivers(invocation->report);
    findings_about_machine(invocation->report);
    const struct findings *findings = invocation->report->findings;
    const struct finding *cause = findings->count ? findings->items : NULL;
    warn_of_drivers(invocation, cause);
    complain("no OpenCL device: %s", cause ? cause->message : "the cause is not known");
    put_line(ERR, PLAIN, "Run 'clprobe doctor' for the evidence and a fix.");
}

static void warn_of_unseen(const struct report *report)
{
    JS_EACH (platform, report_platforms(report))
        if (!driver_is_visible(platform_driver(report, platform)))
            put_warning("%s is not seen by programs that use this loader; run 'clprobe doctor'",
                        name_of(platform));
}

/* A kernel that is suspect must not reach the device that -d names. */
static bool choose_simulator(struct invocation *invocation, enum query_level level)
{
    const struct list *selectors = &invocation->options->selectors;
    const struct driver *driver = report_driver(invocation->report, 0);
    invocation->selection = select_all(invocation->report);
    const struct devices *devices = &invocation->selection.devices;
    if (!devices->count || !quirk_of(devices->items, QUIRK_REPORTS_ERRORS)) {
        if (!loader_works(&invocation->report->host.loader))
            explain_no_device(invocation);
        else if (driver)
            complain("%s gives no Oclgrind device: %s", string_or(driver->library, "?"),
                     string_or(driver->verdict.detail, "it is another driver"));
        complain("--check needs Oclgrind: install " BY_SYSTEM(
            "the package oclgrind", "it") ", or name its " OCLGRIND_LIBRARY " in CLPROBE_OCLGRIND");
        invocation_fail(invocation, STATUS_NO_DEVICE);
        return false;
    }
    for (size_t i = 0; i < selectors->count; i++)
        if (!contains_nocase(name_of(devices->items->entry), selectors->items[i]))
            put_warning("--check runs on Oclgrind alone, and ignores -d %s", selectors->items[i]);
    mark_drivers(invocation->report, &(struct list){0});
    probe_query(&invocation->probe, &invocation->selection, level, false);
    report_set_partial(invocation->report, true);
    return true;
}

void invocation_judge_runs(struct invocation *invocation)
{
    const struct runs *runs = invocation->report->runs;
    invocation_fail(invocation, runs_exit_status(runs));
    bool may_need_room = false;
    EACH (run, runs->items, runs->count)
        may_need_room |= run_may_lack_files(run, RUN_STAGE_LAUNCH);
    if (!may_need_room || invocation->options->from ||
        !directory_lacks_room(scratch_parent(), COMPILER_ROOM_MIB))
        return;
    complain("%s; make room, or set %s",
             blame_full_directory(invocation->report, scratch_parent())->message,
             TEMPORARY_VARIABLE);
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
        AUTO(list_free) struct list only = {0};
        list_add(&only, default_device(invocation->report));
        mark_drivers(invocation->report, &only);
        invocation->selection = select_devices(invocation->report, &only);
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
        report_set_partial(invocation->report, level != LEVEL_FULL);
    }

    selection_show_only(&invocation->selection, invocation->report);

    if (!any_exist)
        explain_no_device(invocation);
    else if (options->from)
        warn_of_drivers(invocation, NULL);
    else
        invocation_warn_of_drivers(invocation);
    if (!(options->command->bit & (INFO | LIST)))
        warn_of_unseen(invocation->report);
    if (outcome_is_fault(invocation->report->host.loader.verdict.outcome) ||
        joint_trial_went_wrong(invocation->report->host.through_loader))
        invocation_fail(invocation, STATUS_DRIVER_FAULT);
    EACH_DRIVER (driver, invocation->report)
        if (driver_has_faulted(driver) && driver_is_selected(driver))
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
    if (!invocation->probe.layer_broke_late || diagnoses(invocation->options))
        return;
    const struct findings *findings = invocation->report->findings;
    const size_t said = findings->count;
    findings_about_layers(invocation->report);
    for (size_t i = said; i < findings->count; i++)
        complain("%s (%s)", findings->items[i].message, findings->items[i].evidence);
    invocation_fail(invocation, STATUS_DRIVER_FAULT);
}

void invocation_close(struct invocation *invocation)
{
    invocation_name_layers(invocation);
    /* doctor has tried without layers itself. */
    if (!diagnoses(invocation->options) && layers_are_suspect(invocation->report))
        put_warning("a layer runs in the driver's process and may be the cause; "
                    "'clprobe doctor' tries without layers");
    probe_close(&invocation->probe);
    selection_free(&invocation->selection);
}

enum exit_status invocation_finish(struct invocation *invocation)
{
    invocation_close(invocation);
    if (invocation->options->json && !invocation->options->watch)
        put_report(invocation->report, true);
    report_free(invocation->report);
    return invocation->status;
}
