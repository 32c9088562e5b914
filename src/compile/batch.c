#include "compile/batch.h"

#include "compile/observed.h"
#include "compile/requirements.h"
#include "os/clock.h"

#include <inttypes.h>

void batch_make_requests(struct batch *batch)
{
    batch->requests = xcalloc(batch->recipes.count, sizeof *batch->requests);
    for (size_t i = 0; i < batch->recipes.count; i++)
        batch->requests[i] = request_make(&batch->recipes.items[i], batch->snapshot);
}

static size_t result_count(const struct batch *batch)
{
    return batch->compilers ? batch->recipes.count * batch->compilers->count : 0;
}

void batch_set_compilers(struct batch *batch, const struct compilers *compilers)
{
    batch->compilers = compilers;
    batch->results = xcalloc(result_count(batch), sizeof(struct result *));
    if (!batch->refusal)
        batch->refusal = find_misspelt_condition(&batch->recipes, compilers);
    for (size_t i = 0; !batch->refusal && i < result_count(batch); i++)
        batch->results[i] = result_if_skipped(&batch->recipes.items[i / compilers->count],
                                              &compilers->items[i % compilers->count]);
}

static struct result **results_of(const struct batch *batch, size_t request)
{
    return &batch->results[request * batch->compilers->count];
}

struct result *batch_result(const struct batch *batch, size_t request, size_t compiler)
{
    return results_of(batch, request)[compiler];
}

struct build batch_build(const struct batch *batch, size_t request, size_t compiler)
{
    const struct recipe *recipe = &batch->recipes.items[request];
    struct build build = build_share(&batch_result(batch, request, compiler)->build);
    build.program = request;
    build.name = copy_string(recipe->name);
    build.origin = recipe->manifest ? xformat("%s:%zu", recipe->manifest, recipe->line) : NULL;
    check_expected_kernels(&build, recipe);
    return build;
}

bool batch_equals(const struct batch *a, const struct batch *b)
{
    bool same = a->recipes.count == b->recipes.count && js_equal(a->data_stamps, b->data_stamps) &&
                (a->refusal == b->refusal || equal(a->refusal, b->refusal));
    for (size_t i = 0; same && i < a->recipes.count; i++)
        same = a->requests[i].identity == b->requests[i].identity;
    return same;
}

/* Equal for two positions of any batches if a compiler would do the same for both. */
static char *key_of(const struct batch *batch, size_t position)
{
    const size_t count = batch->compilers->count;
    return xformat("%" PRIx64 " %zu", batch->requests[position / count].identity, position % count);
}

void batch_inherit(struct batch *batch, const struct batch *earlier)
{
    js *positions = js_object();
    for (size_t i = 0; i < result_count(earlier); i++) {
        const struct result *result = earlier->results[i];
        char *key = key_of(earlier, i);
        if (result && result->outcome != OUTCOME_SKIPPED && !observed_are_stale(result->observed))
            js_set_uint(positions, key, i);
        free(key);
    }
    for (size_t i = 0; !batch->refusal && i < result_count(batch); i++) {
        char *key = key_of(batch, i);
        uint64_t before = 0;
        if (!batch->results[i] && js_as_uint(js_get(positions, key), &before))
            batch->results[i] = result_share(earlier->results[before]);
        free(key);
    }
    js_free(positions);
}

bool batch_has_stale_result(const struct batch *batch)
{
    for (size_t i = 0; i < result_count(batch); i++)
        if (batch->results[i] && observed_are_stale(batch->results[i]->observed))
            return true;
    return false;
}

void batch_add_observed(const struct batch *batch, bool missed_too, js *paths)
{
    for (size_t i = 0; i < result_count(batch); i++) {
        const js *observed = batch->results[i] ? batch->results[i]->observed : NULL;
        JS_MEMBERS (header, observed)
            if (missed_too || js_uint_or(observed, header.key, 0))
                js_set(paths, header.key, NULL);
    }
}

static bool is_pending(const struct batch *batch, size_t request, size_t compiler)
{
    return !batch->refusal && !batch->requests[request].refusal &&
           !batch_result(batch, request, compiler);
}

bool batch_is_built(const struct batch *batch)
{
    for (size_t r = 0; r < batch->recipes.count; r++)
        for (size_t c = 0; c < batch->compilers->count; c++)
            if (is_pending(batch, r, c))
                return false;
    return true;
}

bool batch_has_refusal(const struct batch *batch)
{
    for (size_t i = 0; i < batch->recipes.count; i++)
        if (batch->requests[i].refusal)
            return true;
    return batch->refusal != NULL;
}

void batch_free(struct batch *batch)
{
    for (size_t i = 0; i < result_count(batch); i++)
        result_free(batch->results[i]);
    for (size_t i = 0; batch->requests && i < batch->recipes.count; i++)
        request_free(&batch->requests[i]);
    free(batch->results);
    free(batch->requests);
    free(batch->refusal);
    js_free(batch->data_stamps);
    recipes_free(&batch->recipes);
    snapshot_free(batch->snapshot);
    if (batch->unsaved)
        text_free(batch->unsaved);
    free(batch->unsaved);
    *batch = (struct batch){0};
}

/* Long builds first, so that none of them is left to run alone at the end. */
static int compare_requests(const void *a, const void *b)
{
    const struct request *first = *(const struct request *const *)a;
    const struct request *second = *(const struct request *const *)b;
    if (first->program.total_bytes != second->program.total_bytes)
        return first->program.total_bytes > second->program.total_bytes ? -1 : 1;
    return first < second ? -1 : 1;
}

/* Submits the build, or has it wait for an identical one. */
static void start_build(struct batch_run *run, js *started, size_t position,
                        const struct build_wants *wants)
{
    const struct batch *batch = run->batch;
    const struct request *request = &batch->requests[position / batch->compilers->count];
    char *key = key_of(batch, position);
    uint64_t id = 0;
    if (js_as_uint(js_get(started, key), &id)) {
        run->twins[position] = run->positions[id];
        run->positions[id] = position;
    } else {
        js_set_uint(started, key,
                    session_submit(run->session, request,
                                   &batch->compilers->items[position % batch->compilers->count],
                                   wants));
        run->twins[position] = position;
        *APPEND(run->positions, run->total) = position;
        run->total_weight += request_weight(request);
    }
    free(key);
}

void batch_run_start(struct batch_run *run, struct batch *batch, struct pool *pool, size_t jobs,
                     const struct build_wants *wants)
{
    *run = (struct batch_run){.batch = batch,
                              .session = session_open(pool, jobs),
                              .twins = xcalloc(result_count(batch), sizeof(size_t)),
                              .started = clock_seconds()};
    js *started = js_object();
    const struct request **queue = xcalloc(batch->recipes.count, sizeof(const struct request *));
    for (size_t i = 0; i < batch->recipes.count; i++)
        queue[i] = &batch->requests[i];
    qsort(queue, batch->recipes.count, sizeof(const struct request *), compare_requests);
    for (size_t i = 0; i < batch->recipes.count; i++) {
        const size_t request = (size_t)(queue[i] - batch->requests);
        for (size_t c = 0; c < batch->compilers->count; c++)
            if (is_pending(batch, request, c))
                start_build(run, started, request * batch->compilers->count + c, wants);
    }
    js_free(started);
    free(queue);
}

bool batch_run_step(struct batch_run *run)
{
    struct batch *batch = run->batch;
    build_id id = 0;
    struct result *result = session_next(run->session, &id);
    if (result) {
        size_t position = run->positions[id];
        for (; run->twins[position] != position; position = run->twins[position])
            batch->results[position] = result_share(result);
        batch->results[position] = result;
        run->done++;
        run->done_weight +=
            request_weight(&batch->requests[run->positions[id] / batch->compilers->count]);
    }
    return session_is_busy(run->session);
}

double batch_run_seconds_left(const struct batch_run *run)
{
    if (!run->done)
        return 0;
    return (clock_seconds() - run->started) * (run->total_weight - run->done_weight) /
           run->done_weight;
}

void batch_run_end(struct batch_run *run)
{
    session_close(run->session);
    free(run->positions);
    free(run->twins);
}
