#include "cli/inputs.h"

#include "cli/output_conflicts.h"
#include "cli/outputs.h"
#include "os/file.h"
#include "run/options.h"

static bool check_count(const struct options *options, size_t programs, struct text *error)
{
    return programs == 1 ||
           !(options->output || options->assembly || options->command->bit == RUN) ||
           fail(error, "%s needs one program, and %s gives %zu",
                options->output     ? "-o"
                : options->assembly ? "--asm"
                                    : "run",
                options->manifests.count ? "the manifest, without a closer --only,"
                                         : "--each or a directory",
                programs);
}

static void note_data_files(struct batch *batch, const struct run_options *options)
{
    AUTO(list_free) struct list paths = {0};
    data_files_of(&options->arguments, &paths);
    data_files_of(&options->expectations, &paths);
    list_extend(&paths, &batch->recipes.sources);
    EACH (path, paths.items, paths.count)
        map_put(&batch->data_files, *path)->number = snapshot_note(batch->snapshot, *path);
}

static bool is_stream(const char *path)
{
    return equal(path, "-") || (path_exists(path) && !is_regular_file(path) && !is_directory(path));
}

static bool check_watchable(const struct batch *batch, struct text *error)
{
    const struct snapshot *snapshot = batch->snapshot;
    MAP_EACH (path, &batch->data_files)
        if (is_stream(path->key))
            return fail(error, "--watch cannot follow %s%s, which is no regular file",
                        list_has(&batch->recipes.sources, path->key) ? "" : "@", path->key);
    for (size_t i = 0; i < snapshot->text_count; i++)
        if (snapshot->texts[i]->is_stream)
            return fail(error, "--watch cannot follow standard input or a pipe");
    return true;
}

static bool read_unsaved(struct batch *batch, const struct options *options, struct text *error)
{
    AUTO(text_free) struct text reason = {0};
    if (options->watch)
        return fail(error, "--watch cannot follow standard input or a pipe");
    batch->unsaved = xcalloc(1, sizeof *batch->unsaved);
    const bool good = file_read("-", SOURCE_LIMIT, batch->unsaved, &reason) ||
                      fail(error, "cannot read <stdin>: %s", text_view(&reason));
    snapshot_substitute(batch->snapshot, options->stdin_filename, batch->unsaved);
    snapshot_note(batch->snapshot, options->stdin_filename);
    return good;
}

static bool gather_operands(struct batch *batch, const struct options *options, struct text *error)
{
    struct recipes *recipes = &batch->recipes;
    AUTO(list_free) struct list operands = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *operand = options->operands.items[i];
        list_add(&operands, options->stdin_filename && equal(operand, "-") ? options->stdin_filename
                                                                           : operand);
    }
    const bool good = recipes_gather(recipes, batch->snapshot, &operands, options->each,
                                     &options->compile, error);
    for (size_t i = 0; options->name && i < recipes->count; i++)
        set_string(&recipes->items[i].name, options->name);
    return good;
}

/* Reads every program, since only that tells which headers it has. Marks those with unsaved text.
 */
static bool *read_programs(const struct batch *batch)
{
    bool *has_unsaved_text = xcalloc(batch->recipes.count, sizeof *has_unsaved_text);
    for (size_t i = 0; i < batch->recipes.count; i++) {
        AUTO(request_free)
        struct request request = request_make(&batch->recipes.items[i], batch->snapshot);
        has_unsaved_text[i] = request.program.has_unsaved_text;
    }
    return has_unsaved_text;
}

static bool gather(struct batch *batch, const struct options *options, struct text *error)
{
    struct recipes *recipes = &batch->recipes;
    if (options->name && options->manifests.count)
        return fail(error,
                    "--name goes on a line of the manifest; choose among its programs with --only");
    bool good = options->manifests.count || gather_operands(batch, options, error);
    for (size_t i = 0; good && i < options->manifests.count; i++)
        good =
            manifest_gather(recipes, batch->snapshot, options->manifests.items[i], options, error);
    batch->may_be_mended =
        !good && options->manifests.count && is_regular_file(options->manifests.items[0]);
    if (!good)
        return false;
    for (size_t i = 0; i < recipes->count; i++)
        requirements_extend(&recipes->items[i].requirements, &options->requirements);
    recipes_tell_apart(recipes);
    /* No output may replace a header of a program that --only leaves out. */
    if (options->only.count && output_conflicts_are_possible(options))
        free(read_programs(batch));
    return recipes_keep_matching(recipes, &options->only, error);
}

static bool keep_users_of_unsaved(struct batch *batch, const char *path, struct text *error)
{
    AUTO_FREE bool *wanted = read_programs(batch);
    recipes_keep(&batch->recipes, wanted);
    return batch->recipes.count ||
           fail(error, "no program uses %s, which --stdin-filename names", path);
}

void inputs_read(struct batch *batch, const struct options *options)
{
    struct text error = {0};
    *batch = (struct batch){.snapshot = snapshot_new()};
    const char *unsaved = options->stdin_filename;
    const bool gathered = (!unsaved || read_unsaved(batch, options, &error)) &&
                          gather(batch, options, &error) &&
                          (!unsaved || keep_users_of_unsaved(batch, unsaved, &error));
    /* After a mistake in a manifest, what it gave so far is of no use. */
    while (!gathered && options->manifests.count && batch->recipes.count)
        recipe_free(&batch->recipes.items[--batch->recipes.count]);
    batch_make_requests(batch);
    note_data_files(batch, &options->run);
    if (!gathered || !check_count(options, batch->recipes.count, &error) ||
        (options->watch && !check_watchable(batch, &error)) ||
        !outputs_check(options, batch, &error))
        batch->refusal = text_take(&error);
}
