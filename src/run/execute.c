/* Runs a plan, and holds the results of its devices against each other. */
#include "run/attempt.h"

#include "run/smoke/smoke.h"
#include "run/types/types.h"

static bool has_results(const struct attempt *attempt)
{
    return run_is_ok(&attempt->launch.run) ||
           attempt->launch.run.verdict.outcome == OUTCOME_WRONG_RESULT;
}

/* A result that is known to be wrong must not condemn one that is as expected. */
static const struct attempt *choose_reference(const struct attempt *attempts, size_t count)
{
    const struct attempt *first = NULL;
    EACH (attempt, attempts, count) {
        if (run_is_ok(&attempt->launch.run))
            return attempt;
        if (!first && has_results(attempt))
            first = attempt;
    }
    return first;
}

static void compare_devices(struct attempt *attempt, const struct run_plan *plan,
                            const struct attempt *reference)
{
    const char *other = reference->launch.run.device;
    const size_t earlier_mismatches = attempt->launch.run.mismatch_count;
    bool compared = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct value *wanted = attempt_output(reference, i);
        attempt_compare(attempt, plan, i, wanted, other);
        /* That an input came back unchanged says nothing of the results. */
        compared |= attempt_output(attempt, i) && wanted && !plan->parameters[i].read_only;
    }
    if (compared || attempt->launch.run.mismatch_count > earlier_mismatches)
        attempt->launch.run.compared_with = xstrdup(other);
}

/* Printing takes the outputs away from the attempt, so it comes last. */
static void keep_prints(struct attempt *attempt, const struct run_plan *plan)
{
    struct run *run = &attempt->launch.run;
    AUTO(map_free) struct map names = {0};
    /* A parameter may be asked for twice, by name and by index. */
    AUTO_FREE js **numbers = xcalloc(plan->parameter_count, sizeof(js *));
    EACH (name, plan->options->prints.items, plan->options->prints.count) {
        const struct parameter *parameter = run_plan_find(plan, *name);
        const size_t index = (size_t)(parameter - plan->parameters);
        const bool has_members =
            is_structure(parameter) && layout_for(parameter, &parameter->value);
        if (attempt_output(attempt, index))
            numbers[index] = value_into_js(&attempt->outputs[index]);
        if (numbers[index] && map_add(&names, *name))
            *APPEND(run->buffers, run->buffer_count) =
                printed_buffer_of(*name, numbers[index], has_members ? parameter->layout : NULL);
    }
    for (size_t i = 0; i < plan->parameter_count; i++)
        js_free(numbers[i]);
}

static void encode_saves(const struct attempt *attempt, const struct run_plan *plan,
                         struct text *saves)
{
    for (size_t i = 0; i < plan->options->saves.count; i++) {
        const char *option = plan->options->saves.items[i];
        const struct value *output =
            attempt_output(attempt, (size_t)(run_plan_find(plan, option) - plan->parameters));
        if (output)
            (saves_array(plan, option) ? npy_write : value_pad)(output, &saves[i]);
    }
}

static struct runs execute_once(struct run_plan *plan, struct text *saves)
{
    const size_t count = plan->runner_count;
    AUTO_FREE struct attempt *attempts = xcalloc(count, sizeof *attempts);
    retry_until_settled(plan, attempts);
    const struct attempt *reference = choose_reference(attempts, count);
    EACH (attempt, attempts, count) {
        if (reference != attempt && has_results(attempt))
            compare_devices(attempt, plan, reference);
        if (has_results(attempt))
            find_unwritten(attempt, plan);
        run_plan_defaults(plan, &attempt->launch.run.defaults);
        launch_blame_driver(&attempt->launch, &attempt->launch.job);
    }
    if (reference)
        encode_saves(reference, plan, saves);
    struct runs runs = {0};
    EACH (attempt, attempts, count) {
        keep_prints(attempt, plan);
        runs_add(&runs, &attempt->launch.run);
        attempt_free(attempt);
    }
    return runs;
}

void run_execute(struct run_plan *plan, struct text *saves)
{
    /* Devices are compared on all that the kernel may write, and so are a sweep's sizes. */
    EACH (parameter, plan->parameters, plan->parameter_count)
        parameter->read_back |=
            (plan->runner_count > 1 || plan->options->sweep) && is_writable_data(parameter);
    struct runs runs = execute_once(plan, saves);
    if (smoke_blames_layers(plan->probe, &runs)) {
        runs_free(&runs);
        restore_guesses(plan);
        runs = execute_once(plan, saves);
    }
    runs_extend(plan->probe->report->runs, &runs);
}
