#include "run/check/simulator.h"

#include "compile/batch.h"
#include "compile/entry.h"
#include "compile/log/locate.h"
#include "device/quirks.h"

struct locator {
    const struct program *program;
    /* Prepared anew, so its temporary files have other names than the build's. */
    struct submission submission;
    const struct list *built_temporaries;
};

static const char *current_name(const struct locator *locator, const char *file)
{
    const struct list *now = &locator->submission.routes.temporaries;
    for (size_t i = 0; i < size_min(now->count, locator->built_temporaries->count); i++)
        if (equal(file, locator->built_temporaries->items[i]))
            return now->items[i];
    return file;
}

/* A binary has no text here, and linked files all go by one name. */
static bool is_known(const struct program *program, const struct simulator_place *place)
{
    return place->file && program->form == FORM_SOURCE &&
           !(program->options->link && program->input_count > 1 && !place->compilation &&
             (equal(place->file, SUBMITTED_TEXT) || equal(place->file, RENUMBERED_TEXT)));
}

static void put_remark(struct text *log, const struct locator *locator,
                       const struct simulator_place *place, const char *severity,
                       const char *message)
{
    const bool known = is_known(locator->program, place);
    if (known)
        text_format(log, "%s:%zu:%zu: ", current_name(locator, place->file), place->line,
                    size_max(1, place->column));
    text_format(log, "%s: %s", severity, message);
    if (place->file && !known)
        text_format(log, ", at line %zu of %s", place->line,
                    locator->program->form == FORM_SOURCE ? "one of the linked files"
                                                          : "the binary's source");
    text_char(log, '\n');
}

/* In clang's form, from which places are found as for a build. */
static void put_report(struct text *log, const struct locator *locator,
                       const struct simulator_report *report, bool is_partial)
{
    struct text message = {0};
    text_put(&message, report->message);
    if (report->item)
        text_format(&message, ", by work-item %s", report->item);
    if (report->count > 1)
        text_format(&message, " (%s%zu times in all)", is_partial ? "at least " : "",
                    report->count);
    put_remark(log, locator, &report->places[0], "error", message.data);
    if (report->places[1].file)
        put_remark(log, locator, &report->places[1], "note", "the other work-item was here");
    text_free(&message);
}

static js *locate(const struct attempt *attempt, const struct program *program)
{
    const struct result *built = attempt->runner->built;
    const struct simulator_log *log = &attempt->launch.log;
    struct locator locator = {program, .built_temporaries = &built->launchable.temporaries};
    submission_prepare(&locator.submission, program, attempt->runner->device,
                       built->verbatim ? DELIVER_VERBATIM : DELIVER_PLAINLY);
    struct result *located = xcalloc(1, sizeof *located);
    struct log_part *parts = xcalloc(log->report_count, sizeof *parts);
    for (size_t i = 0; i < log->report_count; i++) {
        const struct simulator_report *report = &log->reports[i];
        parts[i] =
            (struct log_part){located->log.length, size_max(1, report->places[0].compilation) - 1};
        put_report(&located->log, &locator, report, attempt->is_partial);
    }
    read_logs(&(struct logs){&located->log, parts, log->report_count}, program, &locator.submission,
              &located->diagnostics, &located->other_lines);
    js *entry = build_entry(located, &(struct recipe){0}, 0);
    js *diagnostics = js_share(js_get(entry, "diagnostics"));
    js_free(entry);
    free(parts);
    result_free(located);
    submission_free(&locator.submission);
    return diagnostics;
}

void simulator_judge(struct attempt *attempt, const struct run_plan *plan)
{
    const struct simulator_log *log = &attempt->launch.log;
    js *entry = attempt->launch.entry;
    if (!quirk_of(attempt->runner->device, QUIRK_REPORTS_ERRORS))
        return;
    js_set(entry, "diagnostics",
           log->report_count ? locate(attempt, &plan->batch->requests[0].program) : js_array());
    if (attempt->is_partial)
        launch_warn(&attempt->launch,
                    "Oclgrind had so much to report that the check ended early; it "
                    "may find more once these errors are mended");
    if (!js_is(entry, "status", "ok") || !(log->report_count || log->is_fatal))
        return;
    js_set_text(entry, "status", log->is_fatal ? "failed" : "invalid_access");
    js_set_text(entry, "stage", "launch");
    js_set_text(entry, "detail",
                log->is_fatal ? "Oclgrind cannot simulate this kernel"
                              : "Oclgrind reported an error");
}
