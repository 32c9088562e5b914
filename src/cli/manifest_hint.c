/* Points to ./clprobe.manifest when a file that it lists fails by itself. */
#include "base/shell.h"
#include "cli/inputs.h"
#include "os/file.h"
#include "source/manifest/manifest.h"

/* What the manifest says of one file that has failed. */
struct suspect {
    const struct recipe *typed;
    /* The first program that gives the file more, and whether the user has typed another whole. */
    const struct recipe *listed;
    bool is_typed_in_full;
};

/* All that a recipe gives a compiler. */
static struct list traits_of(const struct recipe *recipe)
{
    struct list traits = {0};
    EACH (file, recipe->files.items, recipe->files.count)
        list_add_owned(&traits, path_resolve(*file));
    compile_options_describe(&recipe->options, &traits);
    return traits;
}

static void compare(struct suspect *suspect, const struct recipe *listed)
{
    AUTO(list_free) struct list given = traits_of(suspect->typed);
    AUTO(list_free) struct list traits = traits_of(listed);
    bool has_more = false;
    EACH (trait, traits.items, traits.count)
        has_more |= !list_has(&given, *trait);
    suspect->is_typed_in_full |= !has_more;
    if (!suspect->listed)
        suspect->listed = listed;
}

static void add_words(struct text *command, const char *option, const struct list *values)
{
    EACH (value, values->items, values->count) {
        AUTO_FREE char *quoted = shell_pasteable(*value);
        text_format(command, " %s %s", option, quoted);
    }
}

static void add_hint(struct build *build, const struct suspect *suspect,
                     const struct options *options)
{
    AUTO(text_free) struct text command = {0};
    text_put(&command, options->command->bit == KERNELS ? "kernels" : "build");
    add_words(&command, "--only", &suspect->typed->files);
    add_words(&command, "-d", &options->selectors);
    add_words(&command, "--target", &options->targets);
    build_add_hint(build, CODE_MANIFEST_OPTIONS,
                   "line %zu of " DEFAULT_MANIFEST
                   " builds this file with other %s; to use them, run: clprobe %s",
                   suspect->listed->line, suspect->listed->files.count > 1 ? "files" : "options",
                   command.data);
}

/* A result that --watch has kept from an earlier round is shared, and has its hint. */
static bool is_new_failure(const struct result *result)
{
    return result && !result->build.shared && result->build.verdict.outcome == OUTCOME_FAILED;
}

/* From the path of each file that has failed alone to its suspect, of which each request has one.
 */
static struct map find_suspects(const struct batch *batch, struct suspect *suspects)
{
    struct map by_path = {0};
    for (size_t i = 0; i < batch_size(batch); i++) {
        const size_t request = i / batch->compilers->count;
        const struct recipe *typed = suspects[request].typed = &batch->recipes.items[request];
        if (!is_new_failure(batch->results[i]) || typed->files.count != 1)
            continue;
        AUTO_FREE char *path = path_resolve(*typed->files.items);
        map_put(&by_path, path)->pointer = &suspects[request];
    }
    return by_path;
}

void hint_manifest_options(const struct batch *batch, const struct options *options)
{
    if (options->manifests.count || !is_regular_file(DEFAULT_MANIFEST))
        return;
    AUTO_FREE struct suspect *suspects = xcalloc(batch->recipes.count, sizeof *suspects);
    AUTO(map_free) struct map by_path = find_suspects(batch, suspects);
    AUTO(recipes_free) struct recipes listed = {0};
    AUTO(text_free) struct text error = {0};
    struct snapshot *snapshot = snapshot_new();
    const bool is_read = map_count(&by_path) && manifest_gather(&listed, snapshot, DEFAULT_MANIFEST,
                                                                &(struct options){0}, &error);
    snapshot_free(snapshot);
    EACH (recipe, listed.items, is_read ? listed.count : 0) {
        EACH (file, recipe->files.items, recipe->files.count) {
            AUTO_FREE char *path = path_resolve(*file);
            if (map_has(&by_path, path))
                compare(map_pointer(&by_path, path), recipe);
        }
    }
    for (size_t i = 0; i < batch_size(batch); i++) {
        const struct suspect *suspect = &suspects[i / batch->compilers->count];
        if (suspect->listed && !suspect->is_typed_in_full && is_new_failure(batch->results[i]))
            add_hint(&batch->results[i]->build, suspect, options);
    }
}
