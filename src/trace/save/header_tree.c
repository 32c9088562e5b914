/*
 * Copies a unit's headers into the archive. A directory keeps its name only if an #include goes
 * through it. The others are numbered, so that no path of the user's shows.
 */
#include "trace/save/save.h"

/* What the ways to the headers need of a directory's copy. Each includes those before it. */
enum tie { TIE_NONE, TIE_TO_PARENT, TIE_BY_NAME };

static void tie(struct map *ties, const char *directory, enum tie needed)
{
    struct map_entry *entry = map_put(ties, directory);
    if (entry->number < needed)
        entry->number = needed;
}

/* Ties the directories on the way to the header, and returns the one in which the way ends. */
static char *follow_way(struct map *ties, const struct translation_unit *unit,
                        const struct opened_header *header)
{
    AUTO(list_free) struct list steps = {0};
    char *directory = xstrdup(unit->directories[header->directory].resolved);
    tie(ties, directory, TIE_NONE);
    path_split(&steps, header->tail);
    for (size_t i = 0; i + 1 < steps.count; i++) {
        const bool goes_up = equal(steps.items[i], "..");
        if (goes_up ? !directory[path_root_length(directory)] : equal(steps.items[i], "."))
            continue;
        AUTO_FREE char *before = directory;
        directory = goes_up ? path_parent(before) : path_join(before, steps.items[i]);
        tie(ties, goes_up ? before : directory, goes_up ? TIE_TO_PARENT : TIE_BY_NAME);
    }
    return directory;
}

/* This adds no `..` to the application's options, since that can confuse Intel's compiler. */
static void keep_below_working_directory(struct map *ties, const struct translation_unit *unit)
{
    AUTO_FREE char *top = path_join(unit->directories->resolved, "");
    for (size_t i = 1; unit->directories->is_used && i < unit->directory_count; i++) {
        AUTO_FREE char *directory = xstrdup(unit->directories[i].resolved);
        while (unit->directories[i].is_used && starts_with(directory, top) &&
               !equal(directory, top)) {
            AUTO_FREE char *child = directory;
            tie(ties, child, TIE_TO_PARENT);
            directory = path_parent(child);
        }
    }
}

static bool fits(const struct header_tree *tree, const struct translation_unit *unit,
                 const struct map *ties)
{
    MAP_EACH (directory, ties)
        if (map_number(&tree->directories, directory->key, TIE_BY_NAME) < directory->number)
            return false;
    MAP_EACH (file, &unit->looked_for)
        if (map_number(&tree->looked_for, file->key, file->number) != file->number)
            return false;
    return tree->number > 0;
}

/* Returns the name of the directory's copy, which it makes if there is none. */
static const char *copy_of(struct header_tree *tree, const struct map *ties, const char *directory,
                           struct archive *archive)
{
    struct map_entry *copy = map_put(&tree->directories, directory);
    if (copy->text)
        return copy->text;
    copy->number = map_number(ties, directory, TIE_NONE);
    AUTO_FREE char *parent = path_parent(directory);
    AUTO_FREE char *top = xformat(tree->number > 1 ? "headers-%zu" : "headers", tree->number);
    const char *within = copy->number == TIE_NONE ? top : copy_of(tree, ties, parent, archive);
    copy->text = copy->number == TIE_BY_NAME
                     ? path_join(within, path_base(directory))
                     : xformat("%s/%zu", within, ++tree->numbered_directories);
    archive_add_directory(archive, within);
    archive_add_directory(archive, copy->text);
    return copy->text;
}

void header_tree_add(struct header_tree *tree, struct translation_unit *unit,
                     struct archive *archive)
{
    const size_t count = unit->header_count + map_count(&unit->looked_for);
    if (!unit->header_count || unit->saved_count == count)
        return;
    unit->saved_count = count;
    AUTO(map_free) struct map ties = {0};
    AUTO(list_free) struct list ends = {0};
    for (size_t i = 0; i < unit->header_count; i++)
        list_add_owned(&ends, follow_way(&ties, unit, &unit->headers[i]));
    keep_below_working_directory(&ties, unit);
    if (!fits(tree, unit, &ties)) {
        header_tree_free(tree);
        *tree = (struct header_tree){tree->number + 1};
    }
    map_extend(&tree->looked_for, &unit->looked_for);
    MAP_EACH (directory, &ties)
        copy_of(tree, &ties, directory->key, archive);
    for (size_t i = 0; i < unit->header_count; i++) {
        const struct opened_header *header = &unit->headers[i];
        struct search_directory *start = &unit->directories[header->directory];
        AUTO_FREE char *name =
            path_join(copy_of(tree, &ties, ends.items[i], archive), path_base(header->tail));
        if (!map_has(&archive->inventory, name))
            archive_save(archive, name, &header->bytes);
        set_string(&start->saved_as, map_text(&tree->directories, start->resolved));
    }
}

void header_tree_free(struct header_tree *tree)
{
    map_free(&tree->directories);
    map_free(&tree->looked_for);
}
