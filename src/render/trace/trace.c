#include "render/trace/trace.h"

#include "base/path.h"
#include "base/shell.h"
#include "model/build_form.h"
#include "render/build/builds.h"
#include "render/terminal/terminal.h"

#include <inttypes.h>

enum { MOST_LISTED_BUILDS = 200 };

static const char *device_name(const struct report *report, const struct build *build)
{
    return name_of(report_device(report, build->device).entry);
}

/* The build's end was not seen, which says nothing against the program or the driver. */
static bool is_unfinished(const struct build *build)
{
    return build->verdict.outcome == OUTCOME_TIMED_OUT;
}

static void put_headline(const struct report *report, const struct build *build)
{
    put(ERR, PLAIN, "clprobe: ");
    put(ERR, RED, "%s %s", string_or(build->verdict.call, "a build"),
        is_unfinished(build)                       ? "is unfinished"
        : outcome_is_fault(build->verdict.outcome) ? "did not return"
                                                   : "failed");
    if (build->error)
        put(ERR, PLAIN, " with %s", build->error);
    put(ERR, PLAIN, " on %s (device %s)", device_name(report, build), build->device);
    if (is_unfinished(build))
        put(ERR, PLAIN, ": %s", string_or(build->verdict.detail, "?"));
    end_line(ERR);
}

void render_traced_failures(const struct report *report, const struct builds *builds)
{
    if (!builds->count)
        return;
    struct builds finished = {0};
    EACH (build, builds->items, builds->count) {
        put_headline(report, build);
        if (!is_unfinished(build))
            *APPEND(finished.items, finished.count) = *build;
    }
    const struct build *first = builds->items;
    AUTO_FREE char *files = list_join(&first->files, " ");
    put_line(ERR, DIM, "  saved as %s", files);
    if (*first->options)
        put_line(ERR, DIM, "  options  %s", first->options);
    if (first->link_options && *first->link_options)
        put_line(ERR, DIM, "  link options  %s", first->link_options);
    if (finished.count)
        render_build_diagnostics(report, &finished, &(struct diagnostic_view){0});
    free(finished.items);
}

static void put_indented(size_t indent, const char *words)
{
    pad_to(ERR, indent, 0);
    put_wrapped(ERR, indent, words);
}

static void put_failure(const struct call_failure *failure, size_t indent)
{
    put(ERR, BOLD, "%s", failure->function);
    if (failure->kernel)
        put(ERR, PLAIN, " of kernel %s", failure->kernel);
    put(ERR, PLAIN, ": ");
    put(ERR, RED, "%s", failure->error);
    /* A vendor's own error is named by its number already. */
    if (starts_with(failure->error, "CL_"))
        put(ERR, PLAIN, " (%d)", failure->code);
    end_line(ERR);
    if (!failure->hint)
        return;
    AUTO_FREE char *hint =
        xformat("%s%s", failure->count > 1 ? "the first time: " : "", failure->hint);
    put_indented(indent, hint);
}

void render_call_failure(const struct call_failure *failure)
{
    put(ERR, PLAIN, "clprobe: ");
    put_failure(failure, 2);
}

static char *describe_kernels(const struct kernels *kernels)
{
    struct text list = {0};
    EACH (kernel, kernels->items, kernels->count) {
        text_separate(&list, ", ");
        text_put(&list, string_or(kernel->name, "(unnamed)"));
        if (kernel->arity.known)
            text_format(&list, "/%" PRIu64, kernel->arity.value);
    }
    return text_take(&list);
}

/* `before` is the same program's previous build, or NULL. Its kernels are not repeated. */
static void put_build(const struct report *report, const struct build *build,
                      const struct build *before)
{
    const enum outcome outcome = build->verdict.outcome;
    put(ERR, BOLD, "  %s  ", build->name);
    put(ERR, outcome == OUTCOME_OK ? GREEN : RED, "%s",
        is_unfinished(build) ? "unfinished" : outcome_name(outcome));
    if (build->seconds >= 0)
        put(ERR, PLAIN, "  %.2f s", build->seconds);
    if (build->count > 1)
        put(ERR, PLAIN, "  (%zu times)", build->count);
    put_line(ERR, DIM, "  %s", device_name(report, build));
    AUTO_FREE char *kernels = describe_kernels(&build->kernels);
    AUTO_FREE char *shown = before ? describe_kernels(&before->kernels) : NULL;
    if (*kernels && !equal(shown, kernels))
        put_indented(4, kernels);
}

/* What the builds of a trace add up to. */
struct trace_totals {
    /* These three count programs. */
    size_t programs;
    size_t binaries;
    size_t inexact;
    size_t kernels;
    /* These two count builds. */
    size_t failures;
    size_t unfinished;
    double seconds;
};

static struct trace_totals totals_of(const struct builds *builds)
{
    struct trace_totals totals = {0};
    for (size_t first = 0, count = 0; first < builds->count; first += count) {
        size_t kernels = 0;
        count = builds_of_one_program(builds, first);
        EACH (build, builds->items + first, count) {
            kernels = size_max(kernels, build->kernels.count);
            totals.failures += build->verdict.outcome != OUTCOME_OK && !is_unfinished(build);
            totals.unfinished += is_unfinished(build);
            totals.seconds += build->seconds < 0 ? 0 : build->seconds;
        }
        totals.programs++;
        totals.binaries += builds->items[first].form == FORM_BINARY;
        totals.inexact += builds->items[first].replay_caveats.count > 0;
        totals.kernels += kernels;
    }
    return totals;
}

static void put_totals(const struct trace_totals *totals)
{
    put(ERR, BOLD, "clprobe: %zu program%s with %zu kernel%s", totals->programs,
        plural(totals->programs), totals->kernels, plural(totals->kernels));
    if (totals->programs)
        put(ERR, PLAIN, ", %.2f s of building", totals->seconds);
    if (totals->failures)
        put(ERR, RED, "; %zu build%s failed", totals->failures, plural(totals->failures));
    if (totals->unfinished)
        put(ERR, RED, "; %zu build%s unfinished", totals->unfinished, plural(totals->unfinished));
    end_line(ERR);
}

static void explain_gaps(const struct trace_summary *summary, const struct trace_totals *totals)
{
    if (summary->refused_binaries)
        put_note("--no-binaries refused %" PRIu64 " cached binar%s.", summary->refused_binaries,
                 summary->refused_binaries == 1 ? "y" : "ies");
    else if (totals->binaries)
        put_note("a .bin program came from a cached binary, so its source was not seen%s. With "
                 "--no-binaries most applications build it again.",
                 summary->added_options ? " and got none of your --options" : "");
    if (summary->losses)
        put_note("the trace is incomplete: a process could not reach clprobe or write its notes, "
                 "perhaps for want of descriptors or of room on the disk.");
    if (totals->inexact)
        put_note("the replay of %zu program%s may not be exact; comments in the manifest say why.",
                 totals->inexact, plural(totals->inexact));
}

static void put_failed_calls(const struct trace_summary *summary)
{
    if (summary->failure_count)
        put_line(ERR, BOLD, "Failed calls");
    EACH (failure, summary->failures, summary->failure_count) {
        put(ERR, PLAIN, "  %" PRIu64 " x ", failure->count);
        put_failure(failure, 4);
    }
}

static void put_shared_failure(const struct report *report, const struct build *build)
{
    enum { MOST_ERRORS = 5 };
    const struct diagnostics *errors = &build->diagnostics;
    const size_t shown = size_min(errors->count, MOST_ERRORS);
    const size_t rest = errors->count - shown + errors->omitted[SEVERITY_ERROR];
    put_headline(report, build);
    if (*build->options)
        put_line(ERR, DIM, "  options  %s", build->options);
    render_diagnostic_list(errors->items, shown);
    if (rest)
        put_line(ERR, DIM, "and %zu more error%s", rest, plural(rest));
    if (!errors->count && build->error)
        put_note("the driver gave no error that clprobe understands. Its log may quote the source, "
                 "so only 'clprobe trace' shows it.");
    EACH (hint, build->hints, build->hint_count)
        put_line(ERR, PLAIN, "hint: %s", hint->message);
}

void render_shared_trace(const struct report *report)
{
    enum { MOST_FAILURES = 5 };
    const struct trace_summary *summary = report->trace;
    const struct trace_totals totals = totals_of(report->builds);
    size_t failures = 0;
    put(ERR, PLAIN, "The command is %s.", *summary->command.items);
    if (summary->exit_status.known)
        put(ERR, PLAIN, " It exited with status %" PRIu64 ".", summary->exit_status.value);
    end_line(ERR);
    put_totals(&totals);
    EACH (build, report->builds->items, report->builds->count)
        if (build->verdict.outcome != OUTCOME_OK && failures++ < MOST_FAILURES)
            put_shared_failure(report, build);
    if (failures > MOST_FAILURES)
        put_line(ERR, DIM, "The other failed builds are in the JSON file.");
    put_failed_calls(summary);
    render_trace_ending(summary, report->builds->count > 0);
    if (ON_WINDOWS && !summary->hooked_processes)
        put_note("no process of the command loaded clprobe's layer; 'clprobe trace' says why.");
    explain_gaps(summary, &(struct trace_totals){0});
}

void render_trace_summary(const struct report *report)
{
    const struct trace_summary *summary = report->trace;
    const struct builds *builds = report->builds;
    const struct trace_totals totals = totals_of(builds);
    end_line(ERR);
    put_totals(&totals);
    for (size_t i = 0; i < builds->count; i++) {
        const struct build *build = &builds->items[i];
        if (i < MOST_LISTED_BUILDS || build->verdict.outcome != OUTCOME_OK)
            put_build(report, build, i && build[-1].program == build->program ? build - 1 : NULL);
    }
    if (builds->count > MOST_LISTED_BUILDS)
        put_line(ERR, DIM, "  The other good builds are in report.json.");
    put_failed_calls(summary);
    render_trace_ending(summary, builds->count > 0);
    if (summary->has_profile)
        render_profile(summary);
    explain_gaps(summary, &totals);
    put_line(ERR, PLAIN, "Saved %" PRIu64 " file%s in %s.", summary->saved_files,
             plural(summary->saved_files), summary->directory);
    AUTO_FREE char *manifest = path_join(summary->directory, "clprobe.manifest");
    AUTO_FREE char *quoted = shell_pasteable(manifest);
    if (totals.programs)
        put_line(ERR, PLAIN, "Build them again with: clprobe build --manifest %s", quoted);
    if (summary->recording)
        render_recording(summary);
}
