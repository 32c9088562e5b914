#include "render/device/doctor.h"

#include "model/report.h"
#include "render/terminal/terminal.h"

enum { INDENT = 2, STEP_WIDTH = 10, WIDEST_LABEL = 22 };

/* The chain that each driver is followed along. */
enum step { REGISTERED, LOADED, PLATFORM, DEVICE, COMPILED, RAN, STEP_COUNT };

static void render_finding(const js *finding, bool in_full)
{
    const char *severity = js_text_or(finding, "severity", "note");
    put(OUT,
        equal(severity, "error")     ? RED
        : equal(severity, "warning") ? YELLOW
                                     : CYAN,
        "%s", severity);
    put(OUT, BOLD, " [%s] ", js_text_or(finding, "code", "?"));
    if (js_text(finding, "explained_by"))
        put(OUT, DIM, "follows from %s: ", js_text(finding, "explained_by"));
    put_wrapped(OUT, INDENT, js_text_or(finding, "message", ""));
    if (in_full && js_text(finding, "evidence")) {
        put(OUT, DIM, "  Evidence: ");
        if (contains(js_text(finding, "evidence"), "\n")) {
            end_line(OUT);
            put_block(OUT, "    ", js_text(finding, "evidence"));
        } else {
            put_wrapped(OUT, 2 * INDENT, js_text(finding, "evidence"));
        }
    }
    const bool with_remedy = in_full || js_is(finding, "code", "rusticl-disabled");
    if (with_remedy && js_text(finding, "advice")) {
        put(OUT, DIM, "  Advice: ");
        put_wrapped(OUT, 2 * INDENT, js_text(finding, "advice"));
    }
    /* Never wrapped, so that it can be pasted. */
    if (with_remedy && js_text(finding, "fix")) {
        put(OUT, DIM, "  Fix: ");
        put_line(OUT, PLAIN, "%s", js_text(finding, "fix"));
    }
    if (in_full)
        end_line(OUT);
}

/* How many steps the driver passed. `failed` tells a failure from having nothing more to try. */
static enum step progress_of(const struct report *report, const js *driver, bool *failed)
{
    enum step reached = js_is(driver, "cause", "icd-malformed")  ? REGISTERED
                        : js_is(driver, "status", "load_failed") ? LOADED
                                                                 : PLATFORM;
    enum step stopped = STEP_COUNT;
    *failed = reached < PLATFORM || is_fault(driver);
    JS_EACH (platform, js_get(report->json, "platforms")) {
        if (platform_driver(report, platform) != driver)
            continue;
        const enum step found = js_count(js_get(platform, "devices")) ? COMPILED : DEVICE;
        reached = found > reached ? found : reached;
        JS_EACH (run, js_get(report->json, "runs")) {
            if (!js_find(js_get(platform, "devices"), "id", js_text(run, "device")))
                continue;
            reached = STEP_COUNT;
            if (!js_is(run, "status", "ok") && stopped != COMPILED)
                stopped =
                    has_word("context queue build", js_text_or(run, "stage", "?")) ? COMPILED : RAN;
        }
    }
    *failed |= stopped < STEP_COUNT;
    return stopped < reached ? stopped : reached;
}

static void render_driver(const struct report *report, const js *driver, size_t label_width)
{
    bool failed = false;
    const enum step reached = progress_of(report, driver, &failed);
    put(OUT, PLAIN, "%s", driver_label(driver));
    if (js_has(driver, "same_as") && !failed) {
        pad_to(OUT, label_width, 1);
        put_line(OUT, DIM, "the same as %s",
                 driver_label(js_at(js_get(report->json, "drivers"),
                                    (size_t)js_uint_or(driver, "same_as", 0))));
        return;
    }
    for (size_t step = 0; step < STEP_COUNT && step <= reached; step++) {
        pad_to(OUT, label_width + step * STEP_WIDTH, 1);
        if (step == REGISTERED && !js_flag(driver, "visible"))
            put(OUT, YELLOW, "unseen");
        else if (step < reached)
            put(OUT, GREEN, "ok");
        else
            put(OUT, failed ? RED : DIM, "%s",
                failed            ? "FAILED"
                : step < COMPILED ? "none"
                                  : "not tried");
    }
    if (failed && reached == STEP_COUNT)
        put(OUT, RED, ", but %s", js_is(driver, "status", "timed_out") ? "hung" : "crashed");
    else if (js_has(driver, "in_cxx"))
        put(OUT, RED, ", not in C++");
    end_line(OUT);
}

static void render_checklist(const struct report *report)
{
    static const char *const titles[STEP_COUNT] = {"icd",    "library", "platform",
                                                   "device", "compile", "run"};
    const js *host = js_get(report->json, "host");
    const js *loader = js_get(host, "loader");
    put(OUT, BOLD, "Loader ");
    if (js_text(loader, "worker_error"))
        put(OUT, DIM, "not tried");
    else
        put(OUT, loader_works(loader) ? GREEN : RED, "%s", loader_works(loader) ? "ok" : "FAILED");
    struct text text = {0};
    describe_loader(&text, loader);
    if (js_text(loader, "path"))
        put(OUT, PLAIN, ", %s", text.data);
    text_free(&text);
    end_line(OUT);
    if (!js_count(js_get(report->json, "drivers")))
        return;

    size_t width = strlen("Driver");
    JS_EACH (driver, js_get(report->json, "drivers"))
        width = size_max(width, size_min(WIDEST_LABEL, strlen(driver_label(driver))));
    put(OUT, BOLD, "Driver");
    for (size_t step = 0; step < STEP_COUNT; step++) {
        pad_to(OUT, width + 2 + step * STEP_WIDTH, 1);
        put(OUT, BOLD, "%s", titles[step]);
    }
    end_line(OUT);
    JS_EACH (driver, js_get(report->json, "drivers"))
        render_driver(report, driver, width + 2);

    const js *together = js_get(host, "together");
    const size_t members = js_count(js_get(together, "drivers"));
    const bool harmed = is_fault(together) || js_count(js_get(together, "lost"));
    if (members > 1) {
        put(OUT, BOLD, "Together ");
        put(OUT, harmed ? RED : GREEN, "%s", harmed ? "FAILED" : "ok");
        put_line(OUT, PLAIN, ", loaded in one process as applications do");
    }
}

void render_doctor(const struct report *report, bool examined, bool quiet, bool verbose)
{
    size_t errors = 0;
    size_t warnings = 0;
    JS_EACH (finding, js_get(report->json, "findings")) {
        errors += js_is(finding, "severity", "error");
        warnings += js_is(finding, "severity", "warning");
        if (!js_is(finding, "severity", "note"))
            render_finding(finding, true);
    }
    if (quiet)
        return;
    render_checklist(report);
    end_line(OUT);
    JS_EACH (finding, js_get(report->json, "findings"))
        if (js_is(finding, "severity", "note"))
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
