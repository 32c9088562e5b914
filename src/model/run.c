#include "model/run.h"

#include <inttypes.h>

const char *run_stage_name(enum run_stage stage)
{
    return string_or(run_stage_codec.names[stage], "?");
}

bool run_is_ok(const struct run *run)
{
    return run->verdict.outcome == OUTCOME_OK;
}

void run_fail(struct run *run, enum outcome outcome, enum run_stage stage, const char *detail)
{
    run->verdict.outcome = outcome;
    run->stage = stage;
    set_string(&run->verdict.detail, detail);
}

bool run_may_lack_files(const struct run *run, enum run_stage last)
{
    /* Some drivers put compiling off until the launch. */
    return (run->verdict.outcome == OUTCOME_FAILED || run->verdict.outcome == OUTCOME_CRASHED) &&
           run->stage >= RUN_STAGE_BUILD && run->stage <= last;
}

void run_free(struct run *run)
{
    codec_release(&run_codec, run);
}

void describe_seconds(struct text *text, double seconds)
{
    if (seconds < 0.9995e-3)
        text_format(text, "%.3g us", seconds * 1e6);
    else if (seconds < 0.9995)
        text_format(text, "%.3g ms", seconds * 1e3);
    else
        text_format(text, "%.2f s", seconds);
}

void mismatch_describe(struct text *text, const struct mismatch *mismatch)
{
    text_format(text, "%zu of %zu %s of %s differ from %s%s", mismatch->count, mismatch->total,
                mismatch->first_count && mismatch->first->member ? "numbers" : "elements",
                mismatch->argument, mismatch->against ? "device " : "",
                string_or(mismatch->against, "the expected ones"));
}

void run_describe_cause(struct text *text, const struct run *run)
{
    if (outcome_is_fault(run->verdict.outcome))
        verdict_describe_fault(text, &run->verdict);
    else if (run->mismatch_count)
        mismatch_describe(text, run->mismatches);
    else if (run->error)
        text_format(text, "%s from %s", run->error, string_or(run->verdict.call, "the driver"));
    else
        text_put(text, string_or(run->verdict.detail, "no detail"));
}

void run_describe_failure(struct text *text, const struct run *run)
{
    text_format(text, "%s failed at the %s stage: ", run->kernel, run_stage_name(run->stage));
    run_describe_cause(text, run);
}

void runs_add(struct runs *runs, struct run *run)
{
    *APPEND(runs->items, runs->count) = *run;
    *run = (struct run){0};
}

const struct run *runs_find(const struct runs *runs, const char *device)
{
    EACH (run, runs->items, runs->count)
        if (equal(device, run->device))
            return run;
    return NULL;
}

enum exit_status runs_exit_status(const struct runs *runs)
{
    enum exit_status status = STATUS_OK;
    EACH (run, runs->items, runs->count)
        status = status_worst(status, run->stage == RUN_STAGE_CHECK
                                          ? STATUS_USAGE
                                          : outcome_exit_status(run->verdict.outcome));
    return status;
}

void runs_free(struct runs *runs)
{
    codec_release(&runs_codec, runs);
}

/* BRIDGE */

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

void runs_from_json(const struct report *report)
{
    runs_free(report->runs);
    codec_decode(&runs_codec, report->runs, report->json);
}
