#include "compile/request.h"

static uint64_t hash_list(uint64_t hash, const struct list *list)
{
    for (size_t i = 0; i < list->count; i++)
        hash = hash_string(hash, list->items[i]);
    return hash_bytes(hash, &list->count, sizeof list->count);
}

static uint64_t hash_options(uint64_t hash, const struct compile_options *options)
{
    const struct list *const lists[] = {&options->macros,         &options->include_directories,
                                        &options->forced_headers, &options->flags,
                                        &options->platform_flags, &options->exact_platforms,
                                        &options->link_flags};
    const char *const strings[] = {options->exact, options->directory, options->embedded_directory};
    const bool modes[] = {options->verbatim, options->link, options->compile_only};
    hash = hash_bytes(hash, modes, sizeof modes);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        hash = hash_string(hash, strings[i]);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        hash = hash_list(hash, lists[i]);
    for (size_t i = 0; i < options->library_count; i++)
        hash = hash_string(hash + options->libraries[i].input_count, options->libraries[i].options);
    for (size_t i = 0; i < options->part_count; i++)
        hash = hash_options(hash, &options->parts[i]);
    return hash;
}

struct request request_make(const struct recipe *recipe, struct snapshot *snapshot)
{
    struct request request = {.recipe = recipe};
    struct text error = {0};
    if (!program_load(&request.program, snapshot, &recipe->files, &recipe->options, &error))
        request.refusal = text_take(&error);
    request.identity =
        hash_options(hash_list(request.program.fingerprint, &recipe->files), &recipe->options);
    return request;
}

double request_weight(const struct request *request)
{
    /* Even an empty file takes as long as this much source does. */
    enum { FIXED_COST_BYTES = 20000 };
    return (double)(request->program.total_bytes + FIXED_COST_BYTES);
}

void request_free(struct request *request)
{
    program_free(&request->program);
    free(request->refusal);
}
