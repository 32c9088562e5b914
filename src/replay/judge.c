#include "replay/judge.h"

#include "device/quirks.h"
#include "run/check/check.h"

#include <inttypes.h>
#include <math.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* A launch that differs runs again after each of these, to see whether it differs from itself. As
 * floats they are NaN, large, large and negative, and tiny. */
static const unsigned litters[] = {0, 0xFFFFFFFF, 0x44444444, 0xC4C4C4C4, 1, 0};

void skip_launch(struct replayed_launch *result, char *reason)
{
    result->status = REPLAY_SKIPPED;
    free(result->detail);
    result->detail = reason;
}

enum replay_status status_of_outcome(enum outcome outcome)
{
    switch (outcome) {
    case OUTCOME_SKIPPED:
        return REPLAY_SKIPPED;
    case OUTCOME_CRASHED:
    case OUTCOME_EXITED:
        return REPLAY_CRASHED;
    case OUTCOME_TIMED_OUT:
        return REPLAY_TIMED_OUT;
    case OUTCOME_OUT_OF_BOUNDS:
        return REPLAY_OUT_OF_BOUNDS;
    case OUTCOME_INVALID_ACCESS:
        return REPLAY_INVALID_ACCESS;
    default:
        return REPLAY_FAILED;
    }
}

/* By these errors a driver says what its device lacks. */
static char *explain_inability(const struct attempt *attempt)
{
    const struct run *run = &attempt->launch.run;
    if (run->stage == RUN_STAGE_CHECK)
        return xstrdup(string_or(run->verdict.detail, "?"));
    if (equal(run->error, "CL_IMAGE_FORMAT_NOT_SUPPORTED"))
        return xstrdup("the device lacks the format of one of its images");
    if (equal(run->error, "CL_MISALIGNED_SUB_BUFFER_OFFSET"))
        return xstrdup("two of its buffers overlap at an offset that the device does not allow");
    if (attempt->launch.log.is_fatal && !run->error)
        return xstrdup("Oclgrind cannot simulate this kernel");
    return NULL;
}

static void take_failure(struct bench *bench, struct attempt *attempt,
                         struct replayed_launch *result)
{
    struct run *run = &attempt->launch.run;
    const struct run_plan *plan = &bench->plan;
    char *inability = run->verdict.outcome == OUTCOME_FAILED ? explain_inability(attempt) : NULL;
    if (inability) {
        skip_launch(result, inability);
        return;
    }
    struct text detail = {0};
    result->status = status_of_outcome(run->verdict.outcome);
    if (result->status != REPLAY_OUT_OF_BOUNDS && result->status != REPLAY_INVALID_ACCESS) {
        run_describe_cause(&detail, run);
        if (run->stage == RUN_STAGE_COMPARE)
            text_put(&detail,
                     "; it ran well until the bytes around its buffers were changed, so it "
                     "probably reads them");
        result->detail = text_take(&detail);
    }
    result->overruns = run->overruns;
    result->overrun_count = run->overrun_count;
    run->overruns = NULL;
    run->overrun_count = 0;
    if (result->status == REPLAY_TIMED_OUT)
        bench->timed_out = result->number;
    /* A fault on a GPU spoils the context. */
    if (result->status == REPLAY_FAILED && !starts_with(run->verdict.call, "clSetKernelArg"))
        pool_dismiss(plan->probe->pool, probe_team(plan->probe, plan->runners->device));
}

static bool has_other_bytes(const struct bench *bench, const struct attempt *attempt)
{
    EACH (output, bench->outputs, bench->output_count)
        if (bench_lacks_type(bench, output->parameter) &&
            memcmp(replayed_bytes(attempt, output), output->recorded, output->size) != 0)
            return true;
    return false;
}

/* Fills the yardsticks of the outputs that differ, and leaves the others zeros. */
static void compare_outputs(const struct bench *bench, const struct attempt *attempt,
                            struct yardstick *yardsticks, struct replayed_launch *result)
{
    for (size_t i = 0; i < bench->output_count; i++) {
        const struct launch_output *output = &bench->outputs[i];
        const char *replayed = replayed_bytes(attempt, output);
        if (memcmp(replayed, output->recorded, output->size) == 0)
            continue;
        const struct yardstick yardstick =
            yardstick_for(output, replayed, bench->options.tolerance.relative);
        struct likeness likeness = output_compare(output, &yardstick, replayed, output->recorded);
        result->rounding_error = fmax(result->rounding_error, likeness.rounding_error);
        if (likeness.rounding_error > 0 && yardstick.reading.is_guessed)
            result->rounding_read_as = yardstick.reading.scalar->name;
        if (!likeness.mismatch.count)
            continue;
        yardsticks[i] = yardstick;
        likeness.mismatch.argument = xstrdup(output->parameter->label);
        *APPEND(result->mismatches, result->mismatch_count) = likeness.mismatch;
    }
}

/* A difference beyond rounding, or a launch that does not end well this time. */
static bool differs_when_repeated(const struct bench *bench, const struct attempt *first,
                                  const struct yardstick *yardsticks, unsigned litter)
{
    const struct run_plan *plan = &bench->plan;
    AUTO(attempt_free) struct attempt again = {0};
    if (!attempt_run_experiment(&again, plan, plan->runners,
                                (struct experiment){.reads_all = true, .litter = litter}))
        return true;
    bool differs = false;
    for (size_t i = 0; !differs && i < bench->output_count; i++) {
        const struct launch_output *output = &bench->outputs[i];
        const char *repeated = replayed_bytes(&again, output);
        if (!yardsticks[i].reading.scalar || !repeated)
            continue;
        struct likeness likeness =
            output_compare(output, &yardsticks[i], repeated, replayed_bytes(first, output));
        differs = likeness.mismatch.count > 0;
        mismatch_free(&likeness.mismatch);
    }
    return differs;
}

static bool may_filter_linearly(const struct bench *bench)
{
    const struct recorded_launch *launch = &bench->loaded->launch;
    bool has_linear_sampler = false;
    EACH (argument, launch->arguments, launch->argument_count)
        has_linear_sampler |= argument->sampler.filter == CL_FILTER_LINEAR;
    return launch_has_image(launch) &&
           (has_linear_sampler || program_mentions(bench->plan.program, "CLK_FILTER_LINEAR"));
}

static void judge_result(struct bench *bench, const struct attempt *attempt,
                         struct replayed_launch *result)
{
    AUTO_FREE struct yardstick *yardsticks = xcalloc(bench->output_count, sizeof *yardsticks);
    if (has_other_bytes(bench, attempt))
        bench_learn_types(bench);
    compare_outputs(bench, attempt, yardsticks, result);
    result->status = result->mismatch_count       ? REPLAY_DIFFERS
                     : result->rounding_error > 0 ? REPLAY_ROUNDING
                                                  : REPLAY_SAME;
    if (result->mismatch_count && bench->loaded->launch.has_variables) {
        skip_launch(result,
                    xstrdup("its result is not the recorded one, but may depend on variables "
                            "of its program, which are not recorded"));
        return;
    }
    /* A simulator is slow, and has its own checks. */
    const size_t repeats =
        quirk_of(bench->plan.runners->device, QUIRK_REPORTS_ERRORS) ? 1 : COUNT_OF(litters);
    for (size_t i = 0; i < repeats && result->status == REPLAY_DIFFERS; i++)
        if (differs_when_repeated(bench, attempt, yardsticks, litters[i]))
            result->status = REPLAY_VARIES;
    if (result->status == REPLAY_DIFFERS && may_filter_linearly(bench))
        list_add(&result->warnings,
                 "it may filter an image linearly, which OpenCL lets each device "
                 "do with its own precision");
}

static bool has_all_outputs(const struct bench *bench, const struct attempt *attempt)
{
    EACH (output, bench->outputs, bench->output_count)
        if (!replayed_bytes(attempt, output))
            return false;
    return true;
}

/* All of a launch but the contents of its memory. */
static char *shape_of(const struct recorded_launch *launch)
{
    struct recorded_launch unnumbered = *launch;
    unnumbered.number = 0;
    AUTO_JS js *encoded = codec_encode(&recorded_launch_codec, &unnumbered);
    return xformat("%" PRIx64, hash_string(HASH_START, js_serialise(encoded, NULL)));
}

static bool is_within_rounding(struct bench *bench, const struct attempt *attempt)
{
    if (!has_all_outputs(bench, attempt) || bench->loaded->without_result)
        return false;
    if (has_other_bytes(bench, attempt))
        bench_learn_types(bench);
    EACH (output, bench->outputs, bench->output_count) {
        const char *replayed = replayed_bytes(attempt, output);
        if (memcmp(replayed, output->recorded, output->size) == 0)
            continue;
        const struct yardstick yardstick =
            yardstick_for(output, replayed, bench->options.tolerance.relative);
        if (!output_is_within(output, &yardstick, replayed))
            return false;
    }
    return true;
}

/*
 * The search for reads beyond a buffer takes three more launches. Once a shape has passed it, the
 * recording itself shows such a read, since the guard zones are not what lay around the buffer
 * then.
 */
static void run_launch(struct bench *bench, struct attempt *attempt)
{
    struct run_plan *plan = &bench->plan;
    AUTO_FREE char *shape = shape_of(&bench->loaded->launch);
    plan->skips_reads = map_has(&bench->sound_shapes, shape);
    launch_alone(attempt, plan, plan->runners);
    if (plan->skips_reads && run_is_ok(&attempt->launch.run) &&
        !is_within_rounding(bench, attempt)) {
        attempt_free(attempt);
        plan->skips_reads = false;
        launch_alone(attempt, plan, plan->runners);
    }
    bool has_guards = false;
    EACH (argument, attempt->launch.order.arguments, attempt->launch.order.argument_count)
        has_guards |= argument->guard > 0;
    if (has_guards && run_is_ok(&attempt->launch.run))
        map_add(&bench->sound_shapes, shape);
}

void judge_launch(struct bench *bench, struct attempt *attempt, struct replayed_launch *result)
{
    const struct run_plan *plan = &bench->plan;
    struct run *run = &attempt->launch.run;
    if (bench->timed_out) {
        skip_launch(result, xformat("not tried, since launch %" PRIu64 " of this kernel timed out",
                                    bench->timed_out));
        return;
    }
    pool_forgive(plan->probe->pool);
    if (bench->options.check)
        bench_learn_types(bench);
    run_launch(bench, attempt);
    find_unset_values(attempt, plan);
    judge_attempt(attempt, plan);
    list_extend(&result->warnings, &run->warnings);
    EACH (name, run->unguarded.items, run->unguarded.count)
        list_add_owned(&result->warnings,
                       xformat("the device could not put guard zones around %s", *name));
    if (!run_is_ok(run)) {
        take_failure(bench, attempt, result);
        return;
    }
    if (!has_all_outputs(bench, attempt))
        skip_launch(result, xstrdup("its result could not be read"));
    else if (bench->loaded->without_result)
        skip_launch(result, xformat("it ran here, but there is nothing to compare it with: %s",
                                    bench->loaded->without_result));
    else
        judge_result(bench, attempt, result);
    AUTO(text_free) struct text nan = {0};
    result->makes_nan = find_new_nan(bench, attempt, &nan);
    result->first_nan = result->makes_nan ? text_take(&nan) : NULL;
}
