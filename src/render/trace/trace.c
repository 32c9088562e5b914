#include "render/trace/trace.h"

#include "base/shell.h"
#include "render/build/diagnostics.h"
#include "render/terminal/terminal.h"
#include "render/trace/ending.h"

#include <inttypes.h>

enum { MOST_LISTED_PROGRAMS = 200 };

static const char *device_name(const struct report *report, const js *build)
{
    return name_of(report_device(report, js_text(build, "device")).entry);
}

/* Its end was not seen, which says nothing against the program or the driver. */
static bool is_unfinished(const js *build)
{
    return js_is(build, "status", "timed_out");
}

static void put_headline(const struct report *report, const js *build)
{
    put(ERR, PLAIN, "clprobe: ");
    put(ERR, RED, "%s %s", js_text_or(build, "call", "a build"),
        is_unfinished(build) ? "is unfinished"
        : is_fault(build)    ? "did not return"
                             : "failed");
    if (js_text(build, "error"))
        put(ERR, PLAIN, " with %s", js_text(build, "error"));
    put(ERR, PLAIN, " on %s (device %s)", device_name(report, build),
        js_text_or(build, "device", "?"));
    if (is_unfinished(build))
        put(ERR, PLAIN, ": %s", js_text_or(build, "detail", "?"));
    end_line(ERR);
}

void render_traced_failures(const struct report *report, const js *builds)
{
    if (!js_count(builds))
        return;
    js *failed = js_array();
    JS_EACH (build, builds) {
        put_headline(report, build);
        if (!is_unfinished(build))
            js_push(failed, js_share(build));
    }
    const js *first = js_at(builds, 0);
    struct text files = {0};
    js_join(&files, js_get(first, "files"), " ");
    put_line(ERR, DIM, "  saved as %s", text_view(&files));
    if (*js_text_or(first, "options", ""))
        put_line(ERR, DIM, "  options  %s", js_text(first, "options"));
    if (*js_text_or(first, "link_options", ""))
        put_line(ERR, DIM, "  link options  %s", js_text(first, "link_options"));
    struct report view = *report;
    view.json = js_object();
    js_merge(view.json, report->json);
    js_set(view.json, "builds", failed);
    if (js_count(failed))
        render_diagnostics(&view, 0, js_count(failed), &(struct diagnostic_view){0});
    js_free(view.json);
    text_free(&files);
}

static void put_call(const js *call)
{
    put(ERR, BOLD, "%s", js_text_or(call, "call", "?"));
    if (js_text(call, "kernel"))
        put(ERR, PLAIN, " of kernel %s", js_text(call, "kernel"));
    put(ERR, PLAIN, ": ");
    put(ERR, RED, "%s", js_text_or(call, "error", "?"));
    if (starts_with(js_text(call, "error"), "CL_"))
        put(ERR, PLAIN, " (%" PRId64 ")", js_int_or(call, "code", 0));
}

static void put_hint(const js *call, size_t indent)
{
    if (!js_text(call, "hint"))
        return;
    pad_to(ERR, indent, 0);
    char *words = xformat("%s%s", js_uint_or(call, "count", 1) > 1 ? "the first time: " : "",
                          js_text(call, "hint"));
    put_wrapped(ERR, indent, words);
    free(words);
}

void render_failed_calls(const js *calls)
{
    JS_EACH (call, calls) {
        put(ERR, PLAIN, "clprobe: ");
        put_call(call);
        end_line(ERR);
        put_hint(call, 2);
    }
}

static void put_kernels(const js *kernels)
{
    struct text list = {0};
    JS_EACH (kernel, kernels) {
        text_separate(&list, ", ");
        text_put(&list, name_of(kernel));
        if (js_get(kernel, "arity"))
            text_format(&list, "/%" PRIu64, js_uint_or(kernel, "arity", 0));
    }
    if (list.length) {
        pad_to(ERR, 4, 0);
        put_wrapped(ERR, 4, list.data);
    }
    text_free(&list);
}

static void put_build(const struct report *report, const js *build, const js *before)
{
    const bool ok = js_is(build, "status", "ok");
    put(ERR, BOLD, "  %s  ", name_of(build));
    put(ERR, ok ? GREEN : RED, "%s",
        is_unfinished(build) ? "unfinished" : js_text_or(build, "status", "?"));
    if (js_get(build, "seconds"))
        put(ERR, PLAIN, "  %.2f s", js_real_or(build, "seconds", 0));
    if (js_uint_or(build, "count", 1) > 1)
        put(ERR, PLAIN, "  (%" PRIu64 " times)", js_uint_or(build, "count", 1));
    put_line(ERR, DIM, "  %s", device_name(report, build));
    if (!js_equal(js_get(build, "program"), js_get(before, "program")) ||
        !js_equal(js_get(build, "kernels"), js_get(before, "kernels")))
        put_kernels(js_get(build, "kernels"));
}

struct totals {
    size_t programs;
    size_t binaries;
    size_t inexact;
    size_t kernels;
    size_t failures;
    size_t unfinished;
    double seconds;
};

static struct totals totals_of(const js *builds)
{
    struct totals totals = {0};
    size_t counted = 0;
    JS_EACH (build, builds) {
        const bool is_next = js_uint_or(build, "program", 0) >= totals.programs;
        totals.programs += is_next;
        totals.binaries += is_next && js_is(build, "form", "binary");
        totals.inexact += is_next && js_count(js_get(build, "replay_caveats"));
        counted = is_next ? 0 : counted;
        const size_t kernels = size_max(counted, js_count(js_get(build, "kernels")));
        totals.kernels += kernels - counted;
        counted = kernels;
        totals.failures += !js_is(build, "status", "ok") && !is_unfinished(build);
        totals.unfinished += is_unfinished(build);
        totals.seconds += js_real_or(build, "seconds", 0);
    }
    return totals;
}

static void explain_gaps(const js *facts, const struct totals *totals)
{
    const uint64_t refused = js_uint_or(facts, "refused_binaries", 0);
    if (refused)
        put_note("--no-binaries refused %" PRIu64 " cached binar%s.", refused,
                 refused == 1 ? "y" : "ies");
    else if (totals->binaries)
        put_note("a .bin program came from a cached binary, so its source was not seen%s. With "
                 "--no-binaries most applications build it again.",
                 js_flag(facts, "added_options") ? " and got none of your --options" : "");
    if (js_uint_or(facts, "losses", 0))
        put_note("the trace is incomplete: a process could not reach clprobe or write its notes, "
                 "perhaps for want of descriptors or of room on the disk.");
}

static void put_calls(const js *calls)
{
    if (js_count(calls))
        put_line(ERR, BOLD, "Failed calls");
    JS_EACH (call, calls) {
        put(ERR, PLAIN, "  %" PRIu64 " x ", js_uint_or(call, "count", 1));
        put_call(call);
        end_line(ERR);
        put_hint(call, 4);
    }
}

static void put_saved(const js *facts, const struct totals *totals)
{
    const char *directory = js_text_or(facts, "directory", ".");
    const uint64_t files = js_uint_or(facts, "saved_files", 0);
    if (totals->inexact)
        put_note("the replay of %zu program%s may not be exact; comments in the manifest say why.",
                 totals->inexact, plural(totals->inexact));
    put_line(ERR, PLAIN, "Saved %" PRIu64 " file%s in %s.", files, plural(files), directory);
    char *path = xformat("%s/clprobe.manifest", directory);
    char *quoted = shell_pasteable(path);
    if (totals->programs)
        put_line(ERR, PLAIN, "Build them again with: clprobe build --manifest %s", quoted);
    free(quoted);
    free(path);
}

void render_trace_summary(const struct report *report)
{
    const js *builds = js_get(report->json, "builds");
    const struct totals totals = totals_of(builds);
    end_line(ERR);
    put(ERR, BOLD, "clprobe: %zu program%s with %zu kernel%s", totals.programs,
        plural(totals.programs), totals.kernels, plural(totals.kernels));
    if (totals.programs)
        put(ERR, PLAIN, ", %.2f s of building", totals.seconds);
    if (totals.failures)
        put(ERR, RED, "; %zu build%s failed", totals.failures, plural(totals.failures));
    if (totals.unfinished)
        put(ERR, RED, "; %zu build%s unfinished", totals.unfinished, plural(totals.unfinished));
    end_line(ERR);
    JS_EACH (build, builds)
        if (build_index < MOST_LISTED_PROGRAMS || !js_is(build, "status", "ok"))
            put_build(report, build, build_index ? js_at(builds, build_index - 1) : NULL);
    if (js_count(builds) > MOST_LISTED_PROGRAMS)
        put_line(ERR, DIM, "  The other good builds are in report.json.");
    put_calls(js_get(report->json, "calls"));
    const js *facts = js_get(report->json, "trace");
    render_trace_ending(report);
    explain_gaps(facts, &totals);
    put_saved(facts, &totals);
}
