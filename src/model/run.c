#include "model/run.h"

#include <inttypes.h>

void describe_seconds(struct text *text, double seconds)
{
    if (seconds < 0.9995e-3)
        text_format(text, "%.3g us", seconds * 1e6);
    else if (seconds < 0.9995)
        text_format(text, "%.3g ms", seconds * 1e3);
    else
        text_format(text, "%.2f s", seconds);
}

void describe_mismatch(struct text *text, const js *mismatch)
{
    text_format(text, "%" PRIu64 " of %" PRIu64 " %s of %s differ from %s%s",
                js_uint_or(mismatch, "count", 0), js_uint_or(mismatch, "total", 0),
                js_has(js_at(js_get(mismatch, "first"), 0), "member") ? "numbers" : "elements",
                js_text_or(mismatch, "argument", "?"),
                js_text(mismatch, "against") ? "device " : "",
                js_text_or(mismatch, "against", "the expected ones"));
}

void describe_difference(struct text *text, const js *mismatch, const js *difference)
{
    text_format(text, "%s[%" PRIu64 "]%s%s is ", js_text_or(mismatch, "argument", "?"),
                js_uint_or(difference, "index", 0), js_text(difference, "member") ? "." : "",
                js_text_or(difference, "member", ""));
    js_join(text, js_get(difference, "actual"), "");
    text_put(text, ", not ");
    js_join(text, js_get(difference, "expected"), "");
}

void describe_overrun(struct text *text, const js *overrun)
{
    const int64_t byte = js_int_or(overrun, "byte", 0);
    text_format(text, "the kernel %s %s of argument %s, at byte %" PRId64 " of %" PRIu64,
                js_flag(overrun, "read") ? "read" : "wrote",
                byte < 0 ? "before the start" : "past the end",
                js_text_or(overrun, "argument", "?"), byte, js_uint_or(overrun, "size", 0));
}

void describe_run_failure(struct text *text, const js *run)
{
    const js *mismatch = js_at(js_get(run, "mismatches"), 0);
    text_format(text, "%s failed at the %s stage: ", js_text_or(run, "kernel", "?"),
                js_text_or(run, "stage", "?"));
    if (is_fault(run))
        describe_fault(text, run);
    else if (mismatch)
        describe_mismatch(text, mismatch);
    else if (js_text(run, "error"))
        text_format(text, "%s from %s", js_text(run, "error"),
                    js_text_or(run, "call", "the driver"));
    else
        text_put(text, js_text_or(run, "detail", "no detail"));
}

enum exit_status status_of_runs(const js *runs)
{
    return js_find(runs, "stage", "check") ? STATUS_USAGE : status_of_all(runs);
}

static const struct field runs_fields[] = {{0}};
const struct codec runs_codec = STRUCT_CODEC(struct runs, runs_fields);
