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

bool run_is_broken(const struct run *run)
{
    return outcome_is_failure(run->verdict.outcome) && run->stage != RUN_STAGE_CHECK;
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

void run_warn(struct run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    list_add_owned(&run->warnings, xvformat(format, arguments));
    va_end(arguments);
}

void run_add_mismatch(struct run *run, struct mismatch *mismatch, const char *argument,
                      const char *against)
{
    if (!mismatch->count)
        return;
    mismatch->argument = xstrdup(argument);
    mismatch->against = copy_string(against);
    *APPEND(run->mismatches, run->mismatch_count) = *mismatch;
    *mismatch = (struct mismatch){0};
    if (run_is_ok(run))
        run_fail(run, OUTCOME_WRONG_RESULT, RUN_STAGE_COMPARE, NULL);
}

void mismatch_free(struct mismatch *mismatch)
{
    codec_release(&mismatch_codec, mismatch);
}

void run_free(struct run *run)
{
    codec_release(&run_codec, run);
}

void overrun_describe(struct text *text, const struct overrun *overrun)
{
    text_format(text, "the kernel %s %s of argument %s, at byte %" PRId64 " of %zu",
                overrun->is_read ? "read" : "wrote",
                overrun->byte < 0 ? "before the start" : "past the end", overrun->argument,
                overrun->byte, overrun->size);
}

void mismatch_describe(struct text *text, const struct mismatch *mismatch, const char *expected)
{
    text_format(text, "%zu of %zu %s of %s differ from %s%s", mismatch->count, mismatch->total,
                mismatch->first_count && mismatch->first->member ? "numbers" : "elements",
                mismatch->argument, mismatch->against ? "device " : "",
                string_or(mismatch->against, expected));
    if (mismatch->read_as)
        text_format(text, ", read as %s", mismatch->read_as);
}

void run_describe_cause(struct text *text, const struct run *run)
{
    if (outcome_is_fault(run->verdict.outcome))
        verdict_describe_fault(text, &run->verdict);
    else if (run->mismatch_count)
        mismatch_describe(text, run->mismatches, EXPECTED_NUMBERS);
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

void runs_extend(struct runs *runs, struct runs *others)
{
    EACH (run, others->items, others->count)
        runs_add(runs, run);
    runs_free(others);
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

void runs_drop_unlisted(struct report *report)
{
    /* The report prints its saved runs as they came, with what a decoded run lacks. */
    AUTO_JS js *saved = js_share(js_get(report->json, "runs"));
    js *kept = js_set(report->json, "runs", js_array());
    AUTO(runs_free) struct runs all = *report->runs;
    *report->runs = (struct runs){0};
    for (size_t i = 0; i < all.count; i++) {
        if (!report_device(report, all.items[i].device).entry)
            continue;
        js_push(kept, js_share(js_at(saved, i)));
        runs_add(report->runs, &all.items[i]);
    }
}

void runs_free(struct runs *runs)
{
    codec_release(&runs_codec, runs);
}
