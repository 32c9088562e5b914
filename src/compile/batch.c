#include "compile/batch.h"

#include "compile/headers/headers.h"
#include "compile/requirements.h"
#include "os/system.h"

#include <inttypes.h>

void batch_make_requests(struct batch *batch)
{
    batch->requests = xcalloc(batch->recipes.count, sizeof *batch->requests);
    for (size_t i = 0; i < batch->recipes.count; i++)
        batch->requests[i] = request_make(&batch->recipes.items[i], batch->snapshot);
}

size_t batch_size(const struct batch *batch)
{
    return batch->compilers ? batch->recipes.count * batch->compilers->count : 0;
}

static const struct request *request_at(const struct batch *batch, size_t position)
{
    return &batch->requests[position / batch->compilers->count];
}

const struct compiler *batch_compiler_at(const struct batch *batch, size_t position)
{
    return &batch->compilers->items[position % batch->compilers->count];
}

void batch_set_compilers(struct batch *batch, const struct compilers *compilers)
{
    batch->compilers = compilers;
    batch->results = xcalloc(batch_size(batch), sizeof(struct result *));
    if (!batch->refusal)
        batch->refusal = find_misspelt_condition(&batch->recipes, compilers);
    for (size_t i = 0; !batch->refusal && i < batch_size(batch); i++)
        batch->results[i] =
            result_if_skipped(request_at(batch, i)->recipe, batch_compiler_at(batch, i));
}

struct result *batch_result(const struct batch *batch, size_t request, size_t compiler)
{
    return batch->results[request * batch->compilers->count + compiler];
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
    bool same = a->recipes.count == b->recipes.count &&
                map_count(&a->data_files) == map_count(&b->data_files) &&
                (a->refusal == b->refusal || equal(a->refusal, b->refusal));
    for (size_t i = 0; same && i < a->recipes.count; i++)
        same = a->requests[i].identity == b->requests[i].identity;
    MAP_EACH (file, &a->data_files)
        same = same && map_number(&b->data_files, file->key, ~file->number) == file->number;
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
    AUTO(map_free) struct map reusable = {0};
    for (size_t i = 0; i < batch_size(earlier); i++) {
        struct result *result = earlier->results[i];
        AUTO_FREE char *key = key_of(earlier, i);
        if (result && result->build.verdict.outcome != OUTCOME_SKIPPED &&
            !observed_are_stale(&result->observed))
            map_put(&reusable, key)->pointer = result;
    }
    for (size_t i = 0; !batch->refusal && i < batch_size(batch); i++) {
        AUTO_FREE char *key = key_of(batch, i);
        if (!batch->results[i] && map_has(&reusable, key))
            batch->results[i] = result_share(map_pointer(&reusable, key));
    }
}

bool batch_has_stale_result(const struct batch *batch)
{
    EACH (result, batch->results, batch_size(batch))
        if (*result && observed_are_stale(&(*result)->observed))
            return true;
    return false;
}

void batch_list_observed(const struct batch *batch, bool missed_too, struct map *paths)
{
    EACH (result, batch->results, batch_size(batch))
        MAP_EACH (header, *result ? &(*result)->observed : NULL)
            if (missed_too || header->number)
                map_add(paths, header->key);
}

static bool is_pending(const struct batch *batch, size_t position)
{
    return !batch->refusal && !request_at(batch, position)->refusal && !batch->results[position];
}

bool batch_is_built(const struct batch *batch)
{
    for (size_t i = 0; i < batch_size(batch); i++)
        if (is_pending(batch, i))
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
    for (size_t i = 0; i < batch_size(batch); i++)
        result_free(batch->results[i]);
    for (size_t i = 0; batch->requests && i < batch->recipes.count; i++)
        request_free(&batch->requests[i]);
    free(batch->results);
    free(batch->requests);
    free(batch->refusal);
    map_free(&batch->data_files);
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

/* Submits the build, or has it wait for an identical one. `started` has the ids of those, by key.
 */
static void start_build(struct batch_run *run, struct map *started, size_t position,
                        const struct build_wants *wants)
{
    const struct request *request = request_at(run->batch, position);
    AUTO_FREE char *key = key_of(run->batch, position);
    const struct map_entry *twin = map_find(started, key);
    if (twin) {
        run->twins[position] = run->positions[twin->number];
        run->positions[twin->number] = position;
        return;
    }
    map_put(started, key)->number =
        session_submit(run->session, request, batch_compiler_at(run->batch, position), wants);
    run->twins[position] = position;
    *APPEND(run->positions, run->total) = position;
    run->total_weight += request_weight(request);
}

void batch_run_start(struct batch_run *run, struct batch *batch, struct pool *pool, size_t jobs,
                     const struct build_wants *wants)
{
    const size_t width = batch->compilers->count;
    *run = (struct batch_run){.batch = batch,
                              .session = session_open(pool, jobs),
                              .twins = xcalloc(batch_size(batch), sizeof(size_t)),
                              .started = clock_seconds()};
    AUTO(map_free) struct map started = {0};
    AUTO_FREE const struct request **queue =
        xcalloc(batch->recipes.count, sizeof(const struct request *));
    for (size_t i = 0; i < batch->recipes.count; i++)
        queue[i] = &batch->requests[i];
    qsort(queue, batch->recipes.count, sizeof(const struct request *), compare_requests);
    for (size_t i = 0; i < batch_size(batch); i++) {
        const size_t position = (size_t)(queue[i / width] - batch->requests) * width + i % width;
        if (is_pending(batch, position))
            start_build(run, &started, position, wants);
    }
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
        run->done_weight += request_weight(request_at(batch, position));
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
