/* Chooses the remarks that a person gets to see. */
#include "render/build/remarks.h"

enum { ERRORS_ON_A_TERMINAL = 20 };

static void describe_unexplained(struct text *text, const struct build *build)
{
    if (build->error)
        text_format(text, "%s from %s%s", build->error,
                    string_or(build->verdict.call, "the driver"),
                    *text_view(&build->log) ? "" : ", and the build log is empty");
    else
        text_put(text, string_or(build->verdict.detail, "the build failed"));
}

/* What the diagnostics leave unsaid about a build that failed. */
static void add_failure(struct remarks *remarks, const struct report *report,
                        const struct build *build, bool verbose)
{
    AUTO(text_free) struct text cause = {0};
    const bool faulted = outcome_is_fault(build->verdict.outcome);
    const bool explained = build->diagnostics.kept[SEVERITY_ERROR] > 0;
    if (faulted)
        describe_build_fault(&cause, report, build);
    else if (!explained)
        describe_unexplained(&cause, build);
    remarks_say(remarks, REMARK_ON_DEVICE, build, SEVERITY_ERROR, text_view(&cause));

    const struct other_lines *others = &build->other_lines;
    AUTO_FREE char *kept = list_join(&others->kept, "\n");
    AUTO_FREE char *cut = xformat("%s\n[and %zu more lines]", kept, others->omitted);
    if (others->kept.count)
        remarks_say(remarks, REMARK_LOG, build, SEVERITY_NOTE, others->omitted ? cut : kept);
    /* With -v, the transcript shows what the driver printed. */
    if (!verbose && (faulted || !explained))
        remarks_say(remarks, REMARK_OUTPUT, build, SEVERITY_NOTE, text_view(&build->output));
}

static void add_hints(struct remarks *remarks, const struct build *build, bool quiet)
{
    EACH (hint, build->hints, build->hint_count) {
        if (is_said_by_diagnostic(build, hint))
            continue;
        if (hint->code != CODE_WARNINGS_HIDDEN)
            remarks_say(remarks, REMARK_HINT, build, SEVERITY_NOTE, hint->message);
        else if (!quiet)
            remarks_say(remarks, REMARK_ON_DRIVER, build, SEVERITY_NOTE, hint->message);
    }
}

static void choose_diagnostics(const struct mentions *mentions, size_t max_errors)
{
    size_t errors = 0;
    EACH (mention, mentions->items, mentions->count)
        if (mention->diagnostic->severity != SEVERITY_ERROR || errors++ < max_errors)
            mention->remark->chosen = true;
}

static void list_diagnostics(struct remarks *remarks, const struct mentions *mentions)
{
    size_t dropped = 0;
    EACH (mention, mentions->items, mentions->count) {
        if (mention->remark->chosen)
            remarks_list(remarks, mention->remark);
        else
            dropped++;
    }
    if (!dropped)
        return;
    AUTO_FREE char *message = xformat("%zu more error%s left out; --max-errors 0 shows all",
                                      dropped, dropped == 1 ? " is" : "s are");
    remarks_say(remarks, REMARK_ON_PROGRAM, mentions->program.items, SEVERITY_NOTE, message);
}

static void add_afterwords(struct remarks *remarks, const struct report *report,
                           struct builds program, const struct diagnostic_view *view)
{
    EACH (build, program.items, program.count) {
        AUTO(text_free) struct text omissions = {0};
        describe_omissions(&omissions, build);
        remarks_say(remarks, REMARK_ON_DEVICE, build, SEVERITY_NOTE, text_view(&omissions));
        if (outcome_is_failure(build->verdict.outcome))
            add_failure(remarks, report, build, view->verbose);
    }
    EACH (build, program.items, program.count)
        add_hints(remarks, build, view->quiet);
}

size_t remarks_gather(struct remarks *remarks, const struct report *report,
                      const struct builds *builds, const struct diagnostic_view *view)
{
    const size_t usual_limit = is_terminal(ERR) ? ERRORS_ON_A_TERMINAL : ALL_ERRORS;
    AUTO_FREE struct mentions *programs = NULL;
    size_t count = 0;
    size_t folded = 0;
    EACH_PROGRAM (program, builds) {
        struct mentions *mentions = APPEND(programs, count);
        *mentions = remarks_add_program(remarks, program);
        if (view->max_errors != ALL_ERRORS)
            folded += fold_undefined_names(remarks, mentions);
        choose_diagnostics(mentions, view->max_errors ? view->max_errors : usual_limit);
    }
    /* Only now is it known which errors are within the limit of a later program. */
    EACH (mentions, programs, count) {
        list_diagnostics(remarks, mentions);
        add_afterwords(remarks, report, mentions->program, view);
        free(mentions->items);
    }
    return folded;
}
