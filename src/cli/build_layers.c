#include "cli/build_layers.h"

#include "device/layer_trial.h"

struct rebuilding {
    struct probe *probe;
    struct batch *batch;
    size_t jobs;
    const struct build_wants *wants;
};

bool fails_unexplained(const struct result *result)
{
    for (size_t i = 0; i < result->diagnostics.count; i++)
        if (result->diagnostics.items[i].severity == SEVERITY_ERROR &&
            result->diagnostics.items[i].place.line)
            return false;
    return result->outcome != OUTCOME_OK && result->outcome != OUTCOME_SKIPPED;
}

static size_t count_results(const struct batch *batch)
{
    return batch->recipes.count * batch->compilers->count;
}

static const struct compiler *compiler_at(const struct batch *batch, size_t position)
{
    return &batch->compilers->items[position % batch->compilers->count];
}

static bool is_troubled(const struct batch *batch, size_t position)
{
    const struct result *result = batch->results[position];
    return result && !compiler_at(batch, position)->is_target &&
           (result_is_fault(result) || fails_unexplained(result));
}

static js *find_troubles(const struct batch *batch)
{
    js *troubles = js_array();
    for (size_t i = 0; i < count_results(batch); i++) {
        if (!is_troubled(batch, i))
            continue;
        const struct result *result = batch->results[i];
        const char *reason = result_is_fault(result) ? result->detail : result->error;
        struct text symptom = {0};
        text_format(&symptom, "%s in %s: %s",
                    result->outcome == OUTCOME_TIMED_OUT ? "hung"
                    : result_is_fault(result)            ? "crashed"
                                                         : "failed",
                    result->call ? result->call : "a build", reason ? reason : "no detail");
        add_trouble(troubles, compiler_at(batch, i)->device.driver, result_is_fault(result),
                    &symptom);
    }
    return troubles;
}

static void rebuild_troubled(const struct rebuilding *rebuilding, struct batch *batch)
{
    for (size_t i = 0; i < count_results(batch); i++) {
        if (is_troubled(batch, i)) {
            result_free(batch->results[i]);
            batch->results[i] = NULL;
        }
    }
    struct batch_run run;
    batch_run_start(&run, batch, rebuilding->probe->pool, rebuilding->jobs, rebuilding->wants);
    while (batch_run_step(&run)) {
    }
    batch_run_end(&run);
}

static js *repeat_builds(void *context)
{
    const struct rebuilding *rebuilding = context;
    struct batch copy = *rebuilding->batch;
    copy.results = xcalloc(count_results(&copy), sizeof(struct result *));
    for (size_t i = 0; i < count_results(&copy); i++)
        if (rebuilding->batch->results[i])
            copy.results[i] = result_share(rebuilding->batch->results[i]);
    rebuild_troubled(rebuilding, &copy);
    js *troubles = find_troubles(&copy);
    for (size_t i = 0; i < count_results(&copy); i++)
        result_free(copy.results[i]);
    free(copy.results);
    return troubles;
}

void rebuild_past_layers(struct probe *probe, struct batch *batch, size_t jobs,
                         const struct build_wants *wants)
{
    struct rebuilding rebuilding = {probe, batch, jobs, wants};
    js *troubles = find_troubles(batch);
    if (blame_layers(probe, troubles, repeat_builds, &rebuilding))
        rebuild_troubled(&rebuilding, batch);
    js_free(troubles);
}
