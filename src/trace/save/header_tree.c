#include "trace/save/header_tree.h"

#include "os/file.h"

/* What the ways to the headers need of a directory. Each includes those before it. */
enum tie { TIE_NONE, TIE_TO_PARENT, TIE_BY_NAME };

static void tie(js *ties, const char *directory, enum tie needed)
{
    if (js_uint_or(ties, directory, TIE_NONE) <= needed)
        js_set_uint(ties, directory, needed);
}

static void go_up(struct text *directory)
{
    text_truncate(directory,
                  size_max(1, (size_t)(strrchr(directory->data, '/') - directory->data)));
}

/* Notes the steps from the root, and returns the directory in which they end. */
static char *walk(js *ties, const struct translation_unit *unit,
                  const struct opened_header *reading)
{
    struct text directory = {0};
    struct list steps = {0};
    text_put(&directory, unit->directories[reading->root].resolved);
    tie(ties, directory.data, TIE_NONE);
    list_split(&steps, reading->tail, "/");
    for (size_t i = 0; i + 1 < steps.count; i++) {
        if (equal(steps.items[i], "..") && directory.length > 1) {
            tie(ties, directory.data, TIE_TO_PARENT);
            go_up(&directory);
        } else if (!equal(steps.items[i], ".") && !equal(steps.items[i], "..")) {
            text_format(&directory, "%s%s", directory.length > 1 ? "/" : "", steps.items[i]);
            tie(ties, directory.data, TIE_BY_NAME);
        }
    }
    list_free(&steps);
    return text_take(&directory);
}

/* The options then need no `..` that the application's had not, which can confuse Intel's compiler.
 */
static void keep_below_working_directory(js *ties, const struct translation_unit *unit)
{
    char *top = path_join(unit->directories->resolved, "");
    for (size_t i = 1; unit->directories->is_used && i < unit->directory_count; i++) {
        struct text directory = {0};
        text_put(&directory, unit->directories[i].resolved);
        for (; unit->directories[i].is_used && directory.length > strlen(top) &&
               starts_with(directory.data, top);
             go_up(&directory))
            tie(ties, directory.data, TIE_TO_PARENT);
        text_free(&directory);
    }
    free(top);
}

static bool fits(const struct header_tree *tree, const struct translation_unit *unit,
                 const js *ties)
{
    JS_MEMBERS (directory, ties)
        if (js_uint_or(tree->ties, directory.key, TIE_BY_NAME) < js_uint_or(ties, directory.key, 0))
            return false;
    JS_MEMBERS (file, unit->looked_for)
        if (js_has(tree->looked_for, file.key) &&
            !js_equal(js_get(tree->looked_for, file.key), file.value))
            return false;
    return tree->number > 0;
}

static const char *place_of(struct header_tree *tree, const js *ties, const char *directory,
                            struct archive *archive)
{
    if (js_has(tree->places, directory))
        return js_text(tree->places, directory);
    const uint64_t needed = js_uint_or(ties, directory, TIE_NONE);
    struct text parent = {0};
    struct text place = {0};
    text_put(&parent, directory);
    go_up(&parent);
    if (needed != TIE_NONE)
        text_put(&place, place_of(tree, ties, parent.data, archive));
    else
        text_format(&place, tree->number > 1 ? "headers-%zu" : "headers", tree->number);
    archive_add_directory(archive, place.data);
    if (needed == TIE_BY_NAME)
        text_format(&place, "/%s", path_base(directory));
    else
        text_format(&place, "/%zu", ++tree->numbered_directories);
    archive_add_directory(archive, place.data);
    js_set_text(tree->places, directory, place.data);
    js_set_uint(tree->ties, directory, needed);
    text_free(&parent);
    text_free(&place);
    return js_text(tree->places, directory);
}

void header_tree_add(struct header_tree *tree, struct translation_unit *unit,
                     struct archive *archive)
{
    if (!unit->header_count)
        return;
    js *ties = js_object();
    struct list ends = {0};
    for (size_t i = 0; i < unit->header_count; i++)
        list_add_owned(&ends, walk(ties, unit, &unit->headers[i]));
    keep_below_working_directory(ties, unit);
    if (!fits(tree, unit, ties)) {
        header_tree_free(tree);
        *tree = (struct header_tree){tree->number + 1, 0, js_object(), js_object(), js_object()};
    }
    js_merge(tree->looked_for, unit->looked_for);
    JS_MEMBERS (directory, ties)
        place_of(tree, ties, directory.key, archive);
    for (size_t i = 0; i < unit->header_count; i++) {
        struct search_directory *root = &unit->directories[unit->headers[i].root];
        char *name = path_join(place_of(tree, ties, ends.items[i], archive),
                               path_base(unit->headers[i].tail));
        if (!js_has(archive->inventory, name))
            archive_save(archive, name, &unit->headers[i].bytes);
        free(name);
        free(root->place);
        root->place = xstrdup(js_text(tree->places, root->resolved));
    }
    list_free(&ends);
    js_free(ties);
}

void header_tree_free(struct header_tree *tree)
{
    js_free(tree->places);
    js_free(tree->ties);
    js_free(tree->looked_for);
}
