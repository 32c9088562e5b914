#include "render/device/devices.h"

#include "model/finding.h"
#include "model/run.h"
#include "render/terminal/table.h"
#include "render/terminal/terminal.h"

enum { INDENT = 2, STEP_WIDTH = 8, WIDEST_LABEL = 22 };

/* The chain that each driver is followed along. */
enum step { REGISTERED, LOADED, PLATFORM, DEVICE, COMPILED, RAN, STEP_COUNT };

static void render_finding(const struct finding *finding, bool in_full)
{
    static const enum style styles[] = {
        [SEVERITY_ERROR] = RED, [SEVERITY_WARNING] = YELLOW, [SEVERITY_NOTE] = CYAN};
    put(OUT, styles[finding->severity], "%s", severity_name(finding->severity));
    put(OUT, BOLD, " [%s] ", string_or(code_name(finding->code), "?"));
    if (finding->explained_by)
        put(OUT, DIM, "follows from %s: ", code_name(finding->explained_by));
    put_wrapped(OUT, INDENT, string_or(finding->message, ""));
    if (in_full && finding->evidence) {
        put(OUT, DIM, "  Evidence: ");
        if (contains(finding->evidence, "\n")) {
            end_line(OUT);
            put_block(OUT, "    ", finding->evidence);
        } else {
            put_wrapped(OUT, 2 * INDENT, finding->evidence);
        }
    }
    const bool with_remedy = in_full || finding->code == CODE_RUSTICL_DISABLED;
    if (with_remedy && finding->advice) {
        put(OUT, DIM, "  Advice: ");
        put_wrapped(OUT, 2 * INDENT, finding->advice);
    }
    /* A fix is never wrapped, so that it can be pasted. */
    if (with_remedy && finding->fix) {
        put(OUT, DIM, "  Fix: ");
        put_line(OUT, PLAIN, "%s", finding->fix);
    }
    if (in_full)
        end_line(OUT);
}

/* How many steps the driver passed. `failed` tells a failure from having nothing more to try. */
static enum step progress_of(const struct report *report, const struct driver *driver, bool *failed)
{
    *failed = !driver_is_sound(driver);
    if (driver_outcome(driver) == OUTCOME_LOAD_FAILED)
        return driver->cause == CODE_ICD_MALFORMED ? REGISTERED : LOADED;
    enum step reached = PLATFORM;
    JS_EACH (platform, report_platforms(report))
        if (platform_driver(report, platform) == driver && reached != COMPILED)
            reached = js_count(platform_devices(platform)) ? COMPILED : DEVICE;
    enum step stopped = STEP_COUNT;
    EACH (run, report->runs->items, report->runs->count) {
        if (report_device(report, run->device).driver != driver)
            continue;
        reached = STEP_COUNT;
        if (!run_is_ok(run) && stopped != COMPILED)
            stopped =
                run->stage >= RUN_STAGE_CONTEXT && run->stage <= RUN_STAGE_BUILD ? COMPILED : RAN;
    }
    *failed |= stopped < STEP_COUNT;
    return stopped < reached ? stopped : reached;
}

static void add_driver(struct table *table, const struct report *report,
                       const struct driver *driver)
{
    bool failed = false;
    const enum step reached = progress_of(report, driver, &failed);
    table_add_row(table);
    table_set(table, 0, PLAIN, "%s", driver_label(driver));
    if (driver->same_as.known && !failed) {
        table_set(table, 1, DIM, "the same as %s",
                  driver_label(report_driver(report, (size_t)driver->same_as.value)));
        return;
    }
    for (enum step step = 0; step < reached; step++)
        table_set(table, 1 + step, GREEN, "ok");
    if (reached < STEP_COUNT)
        table_set(table, 1 + reached, failed ? RED : DIM, "%s%s",
                  failed               ? "FAILED"
                  : reached < COMPILED ? "none"
                                       : "not tried",
                  driver->in_cxx ? ", not in C++" : "");
    else if (failed)
        table_set(table, 1 + RAN, RED, "ok, but %s",
                  driver_outcome(driver) == OUTCOME_TIMED_OUT ? "hung" : "crashed");
    else if (driver->in_cxx)
        table_set(table, 1 + RAN, RED, "ok, not in C++");
    if (!driver_is_visible(driver))
        table_set(table, 1 + REGISTERED, YELLOW, "unseen");
}

static void render_drivers(const struct report *report)
{
    static const char *const titles[STEP_COUNT] = {
        BY_SYSTEM("icd", "registry"), "library", "platform", "device", "compile", "run"};
    AUTO(table_free) struct table table = {1 + STEP_COUNT, {{.most = WIDEST_LABEL}}, .gap = 2};
    table_add_row(&table);
    table_set(&table, 0, BOLD, "Driver");
    for (enum step step = 0; step < STEP_COUNT; step++) {
        table.limits[1 + step] = (struct table_column){STEP_WIDTH, STEP_WIDTH};
        table_set(&table, 1 + step, BOLD, "%s", titles[step]);
    }
    EACH_DRIVER (driver, report)
        add_driver(&table, report, driver);
    table_put(&table);
}

static void render_checklist(const struct report *report)
{
    const struct loader *loader = &report->host.loader;
    put(OUT, BOLD, "Loader ");
    if (loader->worker_error)
        put(OUT, DIM, "not tried");
    else
        put(OUT, loader_works(loader) ? GREEN : RED, "%s", loader_works(loader) ? "ok" : "FAILED");
    AUTO(text_free) struct text text = {0};
    loader_describe(&text, loader);
    if (loader->path)
        put(OUT, PLAIN, ", %s", text.data);
    end_line(OUT);
    if (!report->drivers.count)
        return;

    render_drivers(report);

    const struct joint_trial *together = report->host.together;
    const bool harmed = joint_trial_went_wrong(together);
    if (together && together->driver_count > 1) {
        put(OUT, BOLD, "Together ");
        put(OUT, harmed ? RED : GREEN, "%s", harmed ? "FAILED" : "ok");
        put_line(OUT, PLAIN, ", loaded in one process as applications do");
    }
}

void render_system(const struct host *host)
{
    if (host->system || host->kernel) {
        put(OUT, BOLD, "System ");
        put_line(OUT, PLAIN, "%s%s%s", string_or(host->system, ""),
                 host->system && host->kernel ? ", " : "", string_or(host->kernel, ""));
    }
    EACH (gpu, host->gpus, host->gpu_count) {
        put(OUT, BOLD, "GPU ");
        put(OUT, PLAIN, "%s", string_or(gpu->name, string_or(gpu->address, "?")));
        if (gpu->vendor_id.known && gpu->device_id.known)
            put(OUT, PLAIN, " [%04x:%04x]", (unsigned)gpu->vendor_id.value,
                (unsigned)gpu->device_id.value);
        put_line(OUT, PLAIN, "%s%s", gpu->kernel_driver ? ", driven by " : "",
                 string_or(gpu->kernel_driver, ""));
    }
    MAP_EACH (variable, &host->variables) {
        put(OUT, BOLD, "Variable ");
        put_line(OUT, PLAIN, "%s=%s", variable->key, string_or(variable->text, ""));
    }
    if (host->system || host->kernel || host->gpu_count || map_count(&host->variables))
        end_line(OUT);
}

void render_doctor(const struct report *report, bool examined, bool quiet, bool verbose)
{
    const size_t errors = count_findings(report, SEVERITY_ERROR);
    const size_t warnings = count_findings(report, SEVERITY_WARNING);
    EACH (finding, report->findings->items, report->findings->count)
        if (finding->severity != SEVERITY_NOTE)
            render_finding(finding, true);
    if (quiet)
        return;
    render_checklist(report);
    end_line(OUT);
    EACH (finding, report->findings->items, report->findings->count)
        if (finding->severity == SEVERITY_NOTE)
            render_finding(finding, verbose);
    if (errors || warnings) {
        put_line(OUT, errors ? RED : YELLOW, "%zu error%s, %zu warning%s.", errors, plural(errors),
                 warnings, plural(warnings));
    } else if (examined) {
        put(OUT, GREEN, "No problems found.");
        put_line(OUT, DIM, " 'clprobe smoke --all' tries what each device advertises.");
    } else {
        put_line(OUT, YELLOW, "No device matches -d, and nothing here says why.");
    }
}
