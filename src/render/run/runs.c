/* The results of `run`, and of the plain smoke test. */
#include "render/run/parts.h"

#include "base/shell.h"
#include "render/build/builds.h"

enum { DETAIL_INDENT = 5 };

static void put_seconds(const char *label, double seconds)
{
    AUTO_FREE char *time = seconds_text(seconds);
    put(OUT, PLAIN, "%s %s", label, time);
}

static void put_verdict(const struct report *report, const struct run *run)
{
    put(OUT, BOLD, "%s", run->device);
    pad_to(OUT, DETAIL_INDENT, 1);
    put(OUT, run_is_ok(run) ? GREEN : RED, "%s", outcome_name(run->verdict.outcome));
    put_line(OUT, PLAIN, "  %s", name_of(report_device(report, run->device).entry));
}

/* Leaves the text empty. */
static void put_detail(struct text *text, size_t indent)
{
    pad_to(OUT, indent, 0);
    put_wrapped(OUT, indent + 2, text_view(text));
    text_free(text);
}

void render_mismatch(const struct mismatch *mismatch, const char *expected)
{
    struct text text = {0};
    mismatch_describe(&text, mismatch, expected);
    put_detail(&text, DETAIL_INDENT);
    if (mismatch->worst_count) {
        /* The errors are spelled as in the report, which has a word for infinity. */
        AUTO_JS js *absolute = js_real(mismatch->max_absolute_error, ERROR_DIGITS);
        AUTO_JS js *relative = js_real(mismatch->max_relative_error, ERROR_DIGITS);
        text_put(&text, "by up to ");
        js_join(&text, absolute, "");
        text_put(&text, " absolute and ");
        js_join(&text, relative, "");
        text_put(&text, " relative; the worst:");
        put_detail(&text, DETAIL_INDENT);
    }
    const struct wrong_number *first = mismatch->first;
    const struct wrong_number *listed = mismatch->worst_count ? mismatch->worst : first;
    EACH (number, listed, mismatch->worst_count ? mismatch->worst_count : mismatch->first_count) {
        describe_wrong_number(&text, mismatch, number);
        put_detail(&text, DETAIL_INDENT + 2);
        if (first && first->index == number->index &&
            equal(string_or(first->member, ""), string_or(number->member, "")))
            first = NULL;
    }
    if (first) {
        text_put(&text, "the first: ");
        describe_wrong_number(&text, mismatch, first);
        put_detail(&text, DETAIL_INDENT);
    }
}

void render_overruns(const struct overrun *overruns, size_t count)
{
    struct text text = {0};
    EACH (overrun, overruns, count) {
        overrun_describe(&text, overrun);
        put_detail(&text, DETAIL_INDENT);
    }
}

static void put_differences(const struct run *run)
{
    render_overruns(run->overruns, run->overrun_count);
    EACH (mismatch, run->mismatches, run->mismatch_count)
        render_mismatch(mismatch, EXPECTED_NUMBERS);
}

/* Whether the launch did not come to its end, as opposed to giving a wrong result. */
static bool was_stopped(const struct run *run)
{
    return outcome_is_fault(run->verdict.outcome) || run->verdict.outcome == OUTCOME_FAILED;
}

static void describe_problem(struct text *text, const struct report *report, const struct run *run)
{
    if (run->stage == RUN_STAGE_CHECK) {
        text_put(text, string_or(run->verdict.detail, ""));
    } else if (outcome_is_fault(run->verdict.outcome)) {
        text_format(text, "%s failed at the %s stage: ", run->kernel, run_stage_name(run->stage));
        driver_describe_fault(text, report_device(report, run->device).driver, &run->verdict);
    } else if (was_stopped(run)) {
        run_describe_failure(text, run);
    }
    if (equal(run->error, "CL_INVALID_ARG_SIZE"))
        text_put(text, "; the value's size is not the parameter's, padding included");
    if (!run->is_users || !was_stopped(run))
        return;
    if (run->stage == RUN_STAGE_COMPARE)
        text_put(text, "; it ran well until the bytes around its buffers were changed, so it "
                       "probably reads them");
    else if (run->verdict.outcome == OUTCOME_CRASHED && run->stage >= RUN_STAGE_LAUNCH)
        text_put(text, "; a kernel that reaches far outside its buffers does this");
}

static void render_problem(const struct report *report, const struct run *run, bool verbose)
{
    AUTO(text_free) struct text text = {0};
    describe_problem(&text, report, run);
    if (text.length)
        complain("device %s: %s", run->device, text.data);
    if (was_stopped(run) && run->stage == RUN_STAGE_BUILD)
        put_block(ERR, "  ", run->log);
    const bool has_diagnostics = run->diagnostics && run->diagnostics->count;
    if (has_diagnostics)
        render_diagnostic_list(run->diagnostics->items, run->diagnostics->count);
    const bool is_digested = has_diagnostics && !was_stopped(run);
    if (*string_or(run->output, "") &&
        (verbose || (!is_digested && (!run_is_ok(run) || run->is_users)))) {
        put_line(ERR, BOLD, "The driver printed (device %s)", run->device);
        put_block(ERR, "  ", run->output);
    }
    EACH (name, run->unguarded.items, run->unguarded.count)
        put_line(ERR, PLAIN, "clprobe: note: device %s could not put guard zones around %s",
                 run->device, *name);
}

void render_run_problems(const struct report *report, bool verbose)
{
    EACH (run, report->runs->items, report->runs->count)
        render_problem(report, run, verbose);
}

static void put_smoke_figures(const struct run *vecadd)
{
    pad_to(OUT, DETAIL_INDENT, 0);
    put(OUT, PLAIN, "vecadd of %zu, bytes, 2-D grid", vecadd->size);
    put_seconds("; build", vecadd->build_seconds);
    if (vecadd->kernel_seconds > 0)
        put_seconds(", kernel", vecadd->kernel_seconds);
    else
        put(OUT, PLAIN, ", kernel time not reported");
    if (vecadd->gigabytes_per_second > 0)
        put(OUT, BOLD, ", %.4g GB/s", vecadd->gigabytes_per_second);
    end_line(OUT);
}

static void put_smoke_of_device(const struct report *report, const struct run *runs, size_t count,
                                bool quiet)
{
    bool has_failed = false;
    EACH (run, runs, count) {
        if (run_is_ok(run))
            continue;
        if (!has_failed)
            put_verdict(report, run);
        has_failed = true;
        pad_to(OUT, DETAIL_INDENT, 0);
        put_line(OUT, PLAIN, "%s failed at the %s stage", run->kernel, run_stage_name(run->stage));
        put_differences(run);
    }
    if (!has_failed && !quiet) {
        put_verdict(report, runs);
        put_smoke_figures(runs);
    }
}

void render_smoke(const struct report *report, bool quiet, bool verbose)
{
    const struct runs *runs = report->runs;
    render_run_problems(report, verbose);
    for (size_t first = 0, end = 0; first < runs->count; first = end) {
        while (end < runs->count && equal(runs->items[end].device, runs->items[first].device))
            end++;
        put_smoke_of_device(report, &runs->items[first], end - first, quiet);
    }
}

static void put_defaults(const struct list *words)
{
    put(OUT, BOLD, "Defaults:");
    for (size_t i = 0; i + 1 < words->count; i += 2) {
        AUTO_FREE char *value = shell_pasteable(words->items[i + 1]);
        AUTO_FREE char *option = xformat("%s %s", words->items[i], value);
        /* The backslash keeps the lines one command when they are pasted. */
        if (is_terminal(OUT) && current_column(OUT) + strlen(option) + 3 > terminal_width(OUT)) {
            put_line(OUT, PLAIN, " \\");
            pad_to(OUT, 3, 0);
        }
        put(OUT, PLAIN, " %s", option);
    }
    end_line(OUT);
}

static void put_run_figures(const struct run *run)
{
    AUTO_FREE char *global = range_text(&run->global);
    AUTO_FREE char *local = range_text(&run->local);
    AUTO_FREE char *expected = list_join(&run->expected, ", ");
    pad_to(OUT, DETAIL_INDENT, 0);
    put(OUT, PLAIN, "%s over %s, %s%s", run->kernel, global,
        *local ? "local " : "the driver's local size", local);
    if (run->repeats) {
        put_seconds(": minimum", run->min_kernel_seconds);
        put_seconds(", median", run->kernel_seconds);
        put(OUT, PLAIN, " of %zu runs", run->repeats);
    } else if (run->kernel_seconds > 0) {
        put_seconds(", in", run->kernel_seconds);
    } else {
        put(OUT, PLAIN, ", time not reported");
    }
    if (run_is_ok(run) && run->expected.count)
        put(OUT, PLAIN, "; %s as expected", expected);
    if (run_is_ok(run) && run->compared_with)
        put(OUT, PLAIN, "; agrees with %s", run->compared_with);
    end_line(OUT);
}

void render_runs(const struct report *report, bool quiet, bool verbose)
{
    const struct runs *runs = report->runs;
    if (!quiet && runs->count && runs->items->defaults.count)
        put_defaults(&runs->items->defaults);
    EACH (run, runs->items, runs->count) {
        render_problem(report, run, verbose);
        put_block(OUT, "", run->printed);
        render_buffers(run);
        if (quiet && run_is_ok(run))
            continue;
        put_verdict(report, run);
        if (!was_stopped(run))
            put_run_figures(run);
        put_differences(run);
        render_sweep(run, DETAIL_INDENT);
    }
}
