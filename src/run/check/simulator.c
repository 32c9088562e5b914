/* Turns what a simulator has reported during a launch into the run's diagnostics and verdict. */
#include "run/check/suspects.h"

#include "compile/log/log.h"
#include "device/quirks.h"

/* What leads from a simulator's names for files to the user's. */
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

static void spell_remark(struct text *log, const struct locator *locator,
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

/* Spells the report as clang would, so that its places are found as for a build. */
static void spell_report(struct text *log, const struct locator *locator,
                         const struct simulator_report *report, bool is_partial)
{
    AUTO(text_free) struct text message = {0};
    text_put(&message, report->message);
    if (report->item)
        text_format(&message, ", by work-item %s", report->item);
    if (report->count > 1)
        text_format(&message, " (%s%zu times in all)", is_partial ? "at least " : "",
                    report->count);
    spell_remark(log, locator, &report->places[0], "error", message.data);
    if (report->places[1].file)
        spell_remark(log, locator, &report->places[1], "note", "the other work-item was here");
}

static void locate(const struct attempt *attempt, const struct program *program,
                   struct diagnostics *diagnostics)
{
    const struct result *built = attempt->runner->built;
    const struct simulator_log *log = &attempt->launch.log;
    struct locator locator = {program, .built_temporaries = &built->launchable.temporaries};
    submission_prepare(&locator.submission, program, attempt->runner->device,
                       built->build.verbatim ? DELIVER_VERBATIM : DELIVER_PLAINLY);
    AUTO(text_free) struct text text = {0};
    AUTO_FREE struct log_part *parts = xcalloc(log->report_count, sizeof *parts);
    for (size_t i = 0; i < log->report_count; i++) {
        const struct simulator_report *report = &log->reports[i];
        parts[i] = (struct log_part){text.length, size_max(1, report->places[0].compilation) - 1};
        spell_report(&text, &locator, report, attempt->is_partial);
    }
    struct other_lines others = {0};
    read_logs(&(struct logs){&text, parts, log->report_count}, program, &locator.submission,
              diagnostics, &others);
    list_free(&others.kept);
    submission_free(&locator.submission);
}

static void judge_reports(struct attempt *attempt, const struct run_plan *plan)
{
    const struct simulator_log *log = &attempt->launch.log;
    struct run *run = &attempt->launch.run;
    run->diagnostics = xcalloc(1, sizeof *run->diagnostics);
    if (log->report_count)
        locate(attempt, plan->program, run->diagnostics);
    if (attempt->is_partial)
        run_warn(run, "Oclgrind had so much to report that the check ended early; it may find more "
                      "once these errors are mended");
    if (run_is_ok(run) && log->is_fatal)
        run_fail(run, OUTCOME_FAILED, RUN_STAGE_LAUNCH, "Oclgrind cannot simulate this kernel");
    else if (run_is_ok(run) && log->report_count)
        run_fail(run, OUTCOME_INVALID_ACCESS, RUN_STAGE_LAUNCH, "Oclgrind reported an error");
}

void judge_attempt(struct attempt *attempt, const struct run_plan *plan)
{
    if (quirk_of(attempt->runner->device, QUIRK_REPORTS_ERRORS))
        judge_reports(attempt, plan);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (!parameter->expectation || !attempt_output(attempt, i))
            continue;
        list_add(&attempt->launch.run.expected, parameter->label);
        attempt_compare(attempt, plan, i, &parameter->expected, NULL);
    }
}
