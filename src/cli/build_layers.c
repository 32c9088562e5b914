/* Keeps a broken layer's faults out of the results of builds. */
#include "cli/rounds.h"
#include "device/layer_trial.h"

static bool is_troubled(const struct batch *batch, size_t position)
{
    const struct result *result = batch->results[position];
    return result && !batch_compiler_at(batch, position)->is_target &&
           (outcome_is_fault(result->build.verdict.outcome) ||
            build_fails_unexplained(&result->build));
}

static struct troubles find_troubles(const struct batch *batch)
{
    struct troubles troubles = {0};
    for (size_t i = 0; i < batch_size(batch); i++) {
        if (!is_troubled(batch, i))
            continue;
        const struct build *build = &batch->results[i]->build;
        const bool faulted = outcome_is_fault(build->verdict.outcome);
        struct text symptom = {0};
        text_format(&symptom, "%s in %s: %s",
                    build->verdict.outcome == OUTCOME_TIMED_OUT ? "hung"
                    : faulted                                   ? "crashed"
                                                                : "failed",
                    string_or(build->verdict.call, "a build"),
                    string_or(faulted ? build->verdict.detail : build->error, "no detail"));
        troubles_add(&troubles, batch_compiler_at(batch, i)->device.driver, faulted, &symptom);
    }
    return troubles;
}

static void rebuild_troubled(const struct rounds *rounds, struct batch *batch)
{
    for (size_t i = 0; i < batch_size(batch); i++) {
        if (is_troubled(batch, i)) {
            result_free(batch->results[i]);
            batch->results[i] = NULL;
        }
    }
    struct batch_run run;
    batch_run_start(&run, batch, rounds->invocation.probe.pool,
                    (size_t)rounds->invocation.options->jobs, &rounds->wants);
    while (batch_run_step(&run)) {
    }
    batch_run_end(&run);
}

/* Works on a copy of the batch, so that the first results stay if no layer is to blame. */
static struct troubles repeat_builds(void *context)
{
    const struct rounds *rounds = context;
    struct batch copy = rounds->batch;
    copy.results = xcalloc(batch_size(&copy), sizeof(struct result *));
    for (size_t i = 0; i < batch_size(&copy); i++)
        if (rounds->batch.results[i])
            copy.results[i] = result_share(rounds->batch.results[i]);
    rebuild_troubled(rounds, &copy);
    const struct troubles troubles = find_troubles(&copy);
    EACH (result, copy.results, batch_size(&copy))
        result_free(*result);
    free(copy.results);
    return troubles;
}

void rebuild_past_layers(struct rounds *rounds)
{
    AUTO(troubles_free) struct troubles troubles = find_troubles(&rounds->batch);
    if (layers_are_to_blame(&rounds->invocation.probe, &troubles, repeat_builds, rounds))
        rebuild_troubled(rounds, &rounds->batch);
}
