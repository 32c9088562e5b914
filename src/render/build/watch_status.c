#include "render/build/watch_status.h"

#include "model/run.h"
#include "render/build/applies_to.h"
#include "render/terminal/terminal.h"

#include <inttypes.h>

/* More would push the errors themselves off the screen. */
enum { MOST_LISTED = 8 };

/* The place of the first error, or else the status. */
static void describe_cause(struct text *text, const js *build)
{
    const js *error = js_find(js_get(build, "diagnostics"), "severity", "error");
    if (is_fault(build))
        describe_fault(text, build);
    else if (js_text(error, "file") && js_get(error, "line"))
        text_format(text, "at %s:%" PRIu64, js_text(error, "file"), js_uint_or(error, "line", 0));
    else
        text_put(text,
                 js_text_or(error, "message",
                            js_text_or(build, "error", js_text_or(build, "detail", "failed"))));
}

static char *describe_program(const js *builds, const struct merged *failures, const js *devices)
{
    const js *build = js_at(builds, failures->builds[0]);
    struct text text = {0};
    text_put(&text, build_name(build));
    if (js_count(devices) > 1) {
        char *ids = devices_text(builds, failures, devices);
        text_format(&text, " [%s]", ids);
        free(ids);
    }
    text_put(&text, ": ");
    describe_cause(&text, build);
    return text_take(&text);
}

static void add_failed_programs(struct list *lines, const js *builds)
{
    js *devices = devices_of_builds(builds, 0, js_count(builds));
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        struct merged failures = {0};
        count = builds_of_one_program(builds, first);
        for (size_t i = first; i < first + count; i++)
            if (has_failed(js_at(builds, i)))
                merged_add_build(&failures, i);
        if (failures.build_count)
            list_add_owned(lines, describe_program(builds, &failures, devices));
        free(failures.builds);
    }
    js_free(devices);
}

static void add_failed_runs(struct list *lines, const js *runs)
{
    JS_EACH (run, runs) {
        if (!has_failed(run))
            continue;
        struct text text = {0};
        text_format(&text, "device %s: ", js_text_or(run, "device", "?"));
        if (js_count(js_get(run, "overruns")))
            describe_overrun(&text, js_at(js_get(run, "overruns"), 0));
        else
            describe_run_failure(&text, run);
        list_add_owned(lines, text_take(&text));
    }
}

static void add_faulty_drivers(struct list *lines, const js *drivers)
{
    JS_EACH (driver, drivers) {
        if (is_fault(driver) && js_flag(driver, "selected")) {
            struct text text = {0};
            describe_driver_fault(&text, driver, driver);
            list_add_owned(lines, text_take(&text));
        }
    }
}

void render_failing(const struct report *report, const char *other)
{
    struct list lines = {0};
    JS_EACH (finding, js_get(report->json, "findings"))
        if (stands_for_builds(finding))
            list_add(&lines, js_text_or(finding, "message", ""));
    add_failed_programs(&lines, js_get(report->json, "builds"));
    add_failed_runs(&lines, js_get(report->json, "runs"));
    if (!lines.count)
        add_faulty_drivers(&lines, js_get(report->json, "drivers"));
    /* An output that cannot be written, for one, leaves no mark on the report. */
    if (other || !lines.count)
        list_add(&lines, other ? other : "see the error above");

    put_line(ERR, RED, "Failing now:");
    for (size_t i = 0; i < size_min(lines.count, MOST_LISTED); i++) {
        pad_to(ERR, 2, 0);
        put_folded(ERR, PLAIN, 4, lines.items[i]);
        end_line(ERR);
    }
    if (lines.count > MOST_LISTED)
        put_line(ERR, PLAIN, "  and %zu more", lines.count - MOST_LISTED);
    list_free(&lines);
}

void render_all_well(const struct report *report, bool again)
{
    const struct tally tally = tally_of(report);
    const size_t good = js_count(js_get(report->json, "builds")) - tally.skipped;
    const size_t runs = js_count(js_get(report->json, "runs"));
    struct text text = {0};
    text_format(&text, "%s: %zu build%s ok", again ? "All is well again" : "All is well", good,
                plural(good));
    if (tally.warned)
        text_format(&text, " (%zu with warnings)", tally.warned);
    if (tally.skipped)
        text_format(&text, ", %zu skipped", tally.skipped);
    if (runs)
        text_format(&text, ", %zu run%s ok", runs, plural(runs));
    put_folded(ERR, good ? GREEN : YELLOW, 2, text.data);
    end_line(ERR);
    text_free(&text);
}
