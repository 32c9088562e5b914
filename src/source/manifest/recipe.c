#include "source/manifest/recipe.h"

#include "os/file.h"

#include <errno.h>

/* The state of a search of directories for *.cl files. */
struct search {
    struct snapshot *snapshot;
    /* The directories entered so far, without links. */
    struct map seen;
    struct list *directories;
    struct list files;
    /* The files that were passed over before the first *.cl file. */
    struct list others;
    struct text *error;
};

static bool gather_directory(struct search *search, const char *directory)
{
    /* Links can lead to a directory twice, or in a circle. */
    AUTO_FREE char *real = path_resolve(directory);
    if (!map_add(&search->seen, real))
        return true;
    AUTO(list_free) struct list names = {0};
    snapshot_note(search->snapshot, directory);
    bool good = directory_list(directory, &names) ||
                fail(search->error, "cannot read %s: %s", directory, strerror(errno));
    list_add(search->directories, directory);
    list_sort(&names, 0);
    for (size_t i = 0; good && i < names.count; i++) {
        /* Hidden names are version control, and editors' locks and drafts. */
        if (*names.items[i] == '.')
            continue;
        AUTO_FREE char *path = path_join(directory, names.items[i]);
        if (is_directory(path))
            good = gather_directory(search, path);
        else if (ends_with(path, ".cl") && (is_regular_file(path) || !path_exists(path)))
            list_add(&search->files, path);
        else if (!search->files.count)
            list_add(&search->others, path);
    }
    return good;
}

static bool may_hold_kernels(const char *path, const char *ending)
{
    AUTO(text_free) struct text content = {0};
    return has_word(".opencl .ocl .clc .clcpp .CL .spv", ending) ||
           (has_word(".c .cc .cpp .h .hpp .clh .in .inc .kernel .py .txt", ending) &&
            is_regular_file(path) && file_read(path, MIB, &content, NULL) &&
            contains(content.data, "__kernel"));
}

static bool refuse_without_files(const char *directory, const struct list *others,
                                 struct text *error)
{
    enum { MOST_EXAMINED = 20000 };
    AUTO(map_free) struct map counts = {0};
    for (size_t i = 0; i < size_min(others->count, MOST_EXAMINED); i++) {
        const char *ending = strrchr(path_base(others->items[i]), '.');
        if (ending && may_hold_kernels(others->items[i], ending))
            map_put(&counts, ending)->number++;
    }
    fail(error, "there are no *.cl files in %s", directory);
    MAP_EACH (ending, &counts)
        text_format(error, "%s*%s (%zu)",
                    ending == map_first(&counts) ? "; kernels may be in its " : ", ", ending->key,
                    (size_t)ending->number);
    if (map_count(&counts))
        text_put(error, " files: name those, or list them in a manifest");
    return false;
}

static void add_recipe(struct recipes *recipes, const struct list *files,
                       const struct compile_options *options)
{
    struct recipe *recipe = APPEND(recipes->items, recipes->count);
    recipe->name = list_join(files, " ");
    list_extend(&recipe->files, files);
    compile_options_extend(&recipe->options, options);
}

static void add_each(struct recipes *recipes, const struct list *files,
                     const struct compile_options *options)
{
    AUTO(map_free) struct map named = {0};
    EACH (file, files->items, files->count)
        if (map_add(&named, *file))
            add_recipe(recipes, &(struct list){file, 1}, options);
    recipes->each = true;
}

bool recipes_gather(struct recipes *recipes, struct snapshot *snapshot, const struct list *operands,
                    bool each, const struct compile_options *options, struct text *error)
{
    struct search search = {snapshot, .directories = &recipes->directories, .error = error};
    bool good = true;
    for (size_t i = 0; good && i < operands->count; i++) {
        const char *operand = operands->items[i];
        if (!equal(operand, "-") && is_directory(operand))
            good = gather_directory(&search, operand);
        else
            list_add(&search.files, operand);
    }
    if (good && !search.files.count)
        good = refuse_without_files(operands->items[0], &search.others, error);
    if (good && (each || map_count(&search.seen)))
        add_each(recipes, &search.files, options);
    else if (good)
        add_recipe(recipes, &search.files, options);
    map_free(&search.seen);
    list_free(&search.files);
    list_free(&search.others);
    return good;
}

void requirements_extend(struct requirements *requirements, const struct requirements *more)
{
    list_extend(&requirements->conditions, &more->conditions);
    list_extend(&requirements->kernels, &more->kernels);
}

void requirements_free(struct requirements *requirements)
{
    list_free(&requirements->conditions);
    list_free(&requirements->kernels);
}

void recipe_free(struct recipe *recipe)
{
    free(recipe->name);
    requirements_free(&recipe->requirements);
    list_free(&recipe->files);
    compile_options_free(&recipe->options);
}

void recipes_free(struct recipes *recipes)
{
    for (size_t i = 0; i < recipes->count; i++)
        recipe_free(&recipes->items[i]);
    free(recipes->items);
    list_free(&recipes->sources);
    list_free(&recipes->directories);
    *recipes = (struct recipes){0};
}
