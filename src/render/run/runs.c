#include "render/run/runs.h"

#include "base/shell.h"
#include "model/build.h"
#include "model/run.h"
#include "render/run/buffers.h"
#include "render/run/diagnostics.h"
#include "render/run/sweep.h"
#include "render/terminal/terminal.h"

#include <inttypes.h>

enum { DETAIL_INDENT = 5 };

static void put_seconds(const char *label, double seconds)
{
    struct text time = {0};
    describe_seconds(&time, seconds);
    put(OUT, PLAIN, "%s %s", label, time.data);
    text_free(&time);
}

static void put_verdict(const struct report *report, const js *run)
{
    const bool ok = js_is(run, "status", "ok");
    put(OUT, BOLD, "%s", js_text_or(run, "device", "?"));
    pad_to(OUT, DETAIL_INDENT, 1);
    put(OUT, ok ? GREEN : RED, "%s", js_text_or(run, "status", "?"));
    put_line(OUT, PLAIN, "  %s", name_of(report_device(report, js_text(run, "device")).entry));
}

static void put_detail(struct text *text, size_t indent)
{
    pad_to(OUT, indent, 0);
    put_wrapped(OUT, indent + 2, text_view(text));
    text_free(text);
}

static void put_elements(const js *mismatch)
{
    struct text text = {0};
    const js *worst = js_get(mismatch, js_has(mismatch, "worst") ? "worst" : "first");
    const js *first = js_at(js_get(mismatch, "first"), 0);
    if (js_has(mismatch, "max_abs_error")) {
        text_put(&text, "by up to ");
        js_join(&text, js_get(mismatch, "max_abs_error"), "");
        text_put(&text, " absolute and ");
        js_join(&text, js_get(mismatch, "max_rel_error"), "");
        text_put(&text, " relative; the worst:");
        put_detail(&text, DETAIL_INDENT);
    }
    JS_EACH (difference, worst) {
        describe_difference(&text, mismatch, difference);
        put_detail(&text, DETAIL_INDENT + 2);
        first = js_equal(first, difference) ? NULL : first;
    }
    if (first) {
        text_put(&text, "the first: ");
        describe_difference(&text, mismatch, first);
        put_detail(&text, DETAIL_INDENT);
    }
}

static void put_differences(const js *run)
{
    struct text text = {0};
    JS_EACH (overrun, js_get(run, "overruns")) {
        describe_overrun(&text, overrun);
        put_detail(&text, DETAIL_INDENT);
    }
    JS_EACH (mismatch, js_get(run, "mismatches")) {
        describe_mismatch(&text, mismatch);
        put_detail(&text, DETAIL_INDENT);
        put_elements(mismatch);
    }
}

static void render_problem(const struct report *report, const js *run, bool verbose)
{
    const char *id = js_text_or(run, "device", "?");
    const bool broke = is_fault(run) || js_is(run, "status", "failed");
    struct text text = {0};
    if (js_is(run, "stage", "check")) {
        text_put(&text, js_text_or(run, "detail", ""));
    } else if (is_fault(run)) {
        text_format(&text, "%s failed at the %s stage: ", js_text_or(run, "kernel", "?"),
                    js_text_or(run, "stage", "?"));
        describe_driver_fault(&text, report_device(report, id).driver, run);
    } else if (broke) {
        describe_run_failure(&text, run);
    }
    if (js_is(run, "error", "CL_INVALID_ARG_SIZE"))
        text_put(&text, "; the value's size is not the parameter's, padding included");
    if (js_is(run, "status", "crashed") && js_has(run, "defaults") &&
        has_word("launch read release", js_text_or(run, "stage", "?")))
        text_put(&text, "; a kernel that reaches far outside its buffers does this");
    if (broke && js_has(run, "defaults") && js_is(run, "stage", "compare"))
        text_put(&text, "; it ran well until the bytes around its buffers were changed, so it "
                        "probably reads them");
    if (text.length)
        complain("device %s: %s", id, text.data);
    text_free(&text);
    if (broke && js_is(run, "stage", "build"))
        put_block(ERR, "  ", js_text(run, "log"));
    render_run_diagnostics(report, run);
    const bool digested = js_count(js_get(run, "diagnostics")) && !broke && !verbose;
    if (*js_text_or(run, "output", "") && !digested &&
        (verbose || !js_is(run, "status", "ok") || js_has(run, "defaults"))) {
        put_line(ERR, BOLD, "The driver printed (device %s)", id);
        put_block(ERR, "  ", js_text(run, "output"));
    }
    JS_EACH (name, js_get(run, "unguarded"))
        put_line(ERR, PLAIN, "clprobe: note: device %s could not put guard zones around %s", id,
                 js_as_text(name) ? js_as_text(name) : "?");
}

void render_run_problems(const struct report *report, bool verbose)
{
    JS_EACH (run, js_get(report->json, "runs"))
        render_problem(report, run, verbose);
}

static void put_smoke_figures(const js *vecadd)
{
    pad_to(OUT, DETAIL_INDENT, 0);
    put(OUT, PLAIN, "vecadd of %" PRIu64 ", bytes, 2-D grid", js_uint_or(vecadd, "size", 0));
    put_seconds("; build", js_real_or(vecadd, "build_seconds", 0));
    if (js_get(vecadd, "kernel_seconds"))
        put_seconds(", kernel", js_real_or(vecadd, "kernel_seconds", 0));
    else
        put(OUT, PLAIN, ", kernel time not reported");
    if (js_get(vecadd, "gigabytes_per_second"))
        put(OUT, BOLD, ", %.4g GB/s", js_real_or(vecadd, "gigabytes_per_second", 0));
    end_line(OUT);
}

void render_smoke(const struct report *report, bool quiet, bool verbose)
{
    const js *runs = js_get(report->json, "runs");
    render_run_problems(report, verbose);
    for (size_t first = 0, end = 0; first < js_count(runs); first = end) {
        const js *worst = js_at(runs, first);
        for (; js_is(js_at(runs, end), "device", js_text(worst, "device")); end++)
            if (js_is(worst, "status", "ok") && !js_is(js_at(runs, end), "status", "ok"))
                worst = js_at(runs, end);
        const bool ok = js_is(worst, "status", "ok");
        if (ok && quiet)
            continue;
        put_verdict(report, worst);
        if (ok)
            put_smoke_figures(worst);
        for (size_t i = first; i < end; i++) {
            const js *run = js_at(runs, i);
            if (js_is(run, "status", "ok"))
                continue;
            pad_to(OUT, DETAIL_INDENT, 0);
            put_line(OUT, PLAIN, "%s failed at the %s stage", js_text_or(run, "kernel", "?"),
                     js_text_or(run, "stage", "?"));
            put_differences(run);
        }
    }
}

static void put_defaults(const js *defaults)
{
    if (!js_count(defaults))
        return;
    put(OUT, BOLD, "Defaults:");
    for (size_t i = 0; i + 1 < js_count(defaults); i += 2) {
        char *value = shell_pasteable(js_as_text(js_at(defaults, i + 1)));
        char *option = xformat("%s %s", js_as_text(js_at(defaults, i)), value);
        /* The backslash keeps the lines one command when they are pasted. */
        if (is_terminal(OUT) && current_column(OUT) + strlen(option) + 3 > terminal_width(OUT)) {
            put_line(OUT, PLAIN, " \\");
            pad_to(OUT, 3, 0);
        }
        put(OUT, PLAIN, " %s", option);
        free(option);
        free(value);
    }
    end_line(OUT);
}

static void put_run_figures(const js *run)
{
    struct text text = {0};
    text_format(&text, "%s over ", js_text_or(run, "kernel", "?"));
    js_join(&text, js_get(run, "global"), "x");
    text_put(&text, js_get(run, "local") ? ", local " : ", the driver's local size");
    if (js_get(run, "local"))
        js_join(&text, js_get(run, "local"), "x");
    pad_to(OUT, DETAIL_INDENT, 0);
    put(OUT, PLAIN, "%s", text.data);
    if (js_has(run, "repeats")) {
        put_seconds(": minimum", js_real_or(run, "min_kernel_seconds", 0));
        put_seconds(", median", js_real_or(run, "kernel_seconds", 0));
        put(OUT, PLAIN, " of %" PRIu64 " runs", js_uint_or(run, "repeats", 0));
    } else if (js_get(run, "kernel_seconds")) {
        put_seconds(", in", js_real_or(run, "kernel_seconds", 0));
    } else {
        put(OUT, PLAIN, ", time not reported");
    }
    text_truncate(&text, 0);
    js_join(&text, js_get(run, "expected"), ", ");
    if (js_is(run, "status", "ok") && js_has(run, "expected"))
        put(OUT, PLAIN, "; %s as expected", text.data);
    if (js_is(run, "status", "ok") && js_has(run, "compared_with"))
        put(OUT, PLAIN, "; agrees with %s", js_text(run, "compared_with"));
    end_line(OUT);
    text_free(&text);
}

void render_runs(const struct report *report, bool quiet, bool verbose)
{
    if (!quiet)
        put_defaults(js_get(js_at(js_get(report->json, "runs"), 0), "defaults"));
    JS_EACH (run, js_get(report->json, "runs")) {
        render_problem(report, run, verbose);
        put_block(OUT, "", js_text(run, "printed"));
        render_buffers(run);
        if (quiet && js_is(run, "status", "ok"))
            continue;
        put_verdict(report, run);
        if (!is_fault(run) && !js_is(run, "status", "failed"))
            put_run_figures(run);
        put_differences(run);
        render_sweep(run, DETAIL_INDENT);
    }
}
