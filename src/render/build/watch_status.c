/* What --watch leaves at the bottom of a terminal after each round. */
#include "model/driver.h"
#include "model/finding.h"
#include "model/run.h"
#include "render/build/applies_to.h"
#include "render/build/builds.h"

/* More would push the errors themselves off the screen. */
enum { MOST_LISTED = 8 };

static const struct diagnostic *first_error(const struct build *build)
{
    EACH (diagnostic, build->diagnostics.items, build->diagnostics.count)
        if (diagnostic->severity == SEVERITY_ERROR)
            return diagnostic;
    return NULL;
}

/* The fault, else the first error by its place or its words, else the driver's answer. */
static void describe_cause(struct text *text, const struct build *build)
{
    const struct diagnostic *error = first_error(build);
    if (outcome_is_fault(build->verdict.outcome))
        verdict_describe_fault(text, &build->verdict);
    else if (error && error->place.file && error->place.line)
        text_format(text, "at %s:%zu", error->place.file, error->place.line);
    else if (error)
        text_put(text, error->message);
    else
        text_put(text, string_or(build->error, string_or(build->verdict.detail, "failed")));
}

static void add_failed_programs(struct list *lines, const struct builds *builds)
{
    AUTO(map_free) struct map devices = devices_of_builds(builds, 0, builds->count);
    EACH_PROGRAM (program, builds) {
        struct build_set failures = {0};
        EACH (build, program.items, program.count)
            if (outcome_is_failure(build->verdict.outcome))
                build_set_add(&failures, build);
        if (!failures.count)
            continue;
        AUTO_FREE char *ids = devices_text(&failures, &devices);
        struct text text = {0};
        text_format(&text,
                    map_count(&devices) > 1 ? "%s [%s]: " : "%s: ", build_name(failures.items[0]),
                    ids);
        describe_cause(&text, failures.items[0]);
        list_add_owned(lines, text_take(&text));
        free(failures.items);
    }
}

static void add_failed_runs(struct list *lines, const struct runs *runs)
{
    EACH (run, runs->items, runs->count) {
        if (!outcome_is_failure(run->verdict.outcome))
            continue;
        struct text text = {0};
        text_format(&text, "device %s: ", run->device);
        if (run->overrun_count)
            overrun_describe(&text, run->overruns);
        else
            run_describe_failure(&text, run);
        list_add_owned(lines, text_take(&text));
    }
}

static void add_faulty_drivers(struct list *lines, const struct report *report)
{
    EACH_DRIVER (driver, report) {
        if (driver_has_faulted(driver) && driver_is_selected(driver)) {
            struct text text = {0};
            driver_describe_fault(&text, driver, NULL);
            list_add_owned(lines, text_take(&text));
        }
    }
}

void render_failing(const struct report *report, const char *other)
{
    AUTO(list_free) struct list lines = {0};
    EACH (finding, report->findings->items, report->findings->count)
        if (stands_for_builds(finding->code))
            list_add(&lines, finding->message);
    add_failed_programs(&lines, report->builds);
    add_failed_runs(&lines, report->runs);
    if (!lines.count)
        add_faulty_drivers(&lines, report);
    /* An output that cannot be written, for one, leaves no mark on the report. */
    if (other || !lines.count)
        list_add(&lines, string_or(other, "see the error above"));

    put_line(ERR, RED, "Failing now:");
    for (size_t i = 0; i < size_min(lines.count, MOST_LISTED); i++) {
        pad_to(ERR, 2, 0);
        put_folded(ERR, PLAIN, 4, lines.items[i]);
        end_line(ERR);
    }
    if (lines.count > MOST_LISTED)
        put_line(ERR, PLAIN, "  and %zu more", lines.count - MOST_LISTED);
}

void render_all_well(const struct report *report, bool again)
{
    const struct tally tally = tally_of(report);
    const size_t good = report->builds->count - tally.skipped;
    const size_t runs = report->runs->count;
    AUTO(text_free) struct text text = {0};
    text_format(&text, "All is well%s: %zu build%s ok", again ? " again" : "", good, plural(good));
    if (tally.warned)
        text_format(&text, " (%zu with warnings)", tally.warned);
    if (tally.skipped)
        text_format(&text, ", %zu skipped", tally.skipped);
    if (runs)
        text_format(&text, ", %zu run%s ok", runs, plural(runs));
    put_folded(ERR, good ? GREEN : YELLOW, 2, text.data);
    end_line(ERR);
}
