#include "source/manifest/recipe.h"

#include "base/suggest.h"
#include "os/file.h"

/* All that makes the program what it is, in order and as the user would write it. */
static struct map traits_of(const struct recipe *recipe)
{
    AUTO(list_free) struct list phrases = {0};
    struct map traits = {0};
    list_extend(&phrases, &recipe->files);
    compile_options_describe(&recipe->options, &phrases);
    EACH (phrase, phrases.items, phrases.count)
        map_add(&traits, *phrase);
    return traits;
}

void recipes_tell_apart(struct recipes *recipes)
{
    /* For each name: how many programs share it and, if several do, how many have each trait. */
    AUTO(map_free) struct map families = {0};
    EACH (recipe, recipes->items, recipes->count)
        map_put(&families, recipe->name)->number++;
    EACH (recipe, recipes->items, recipes->count) {
        struct map_entry *family = map_find(&families, recipe->name);
        if (family->number == 1)
            continue;
        AUTO(map_free) struct map traits = traits_of(recipe);
        if (!family->pointer)
            family->pointer = xcalloc(1, sizeof(struct map));
        MAP_EACH (trait, &traits)
            map_put(family->pointer, trait->key)->number++;
    }
    EACH (recipe, recipes->items, recipes->count) {
        const struct map_entry *family = map_find(&families, recipe->name);
        AUTO(map_free) struct map traits = family->pointer ? traits_of(recipe) : (struct map){0};
        AUTO(text_free) struct text name = {0};
        text_put(&name, recipe->name);
        MAP_EACH (trait, &traits)
            if (map_number(family->pointer, trait->key, 0) < family->number)
                text_format(&name, " %s", trait->key);
        set_string(&recipe->name, text_view(&name));
    }
    MAP_EACH (family, &families) {
        if (family->pointer)
            map_free(family->pointer);
        free(family->pointer);
    }
}

/* Any tail of the path that starts a name may match, so "k.cl" finds "src/k.cl". */
static bool matches_path(const char *pattern, const char *path)
{
    for (const char *tail = path; tail; tail = path_next_tail(tail))
        if (wildcard_matches(pattern, tail))
            return true;
    return same_file(pattern, path);
}

static bool matches(const char *pattern, const struct recipe *recipe)
{
    /* The name that a family of variants shares stands for all of them. */
    AUTO_FREE char *family = xformat("%s *", pattern);
    bool found = equal(pattern, recipe->name) || wildcard_matches(pattern, recipe->name) ||
                 wildcard_matches(family, recipe->name);
    for (size_t i = 0; !found && i < recipe->files.count; i++)
        found = matches_path(pattern, recipe->files.items[i]);
    return found;
}

static bool mark_matches(const struct recipes *recipes, const char *pattern, bool *wanted)
{
    bool any = false;
    for (size_t i = 0; i < recipes->count; i++)
        if (matches(pattern, &recipes->items[i]))
            any = wanted[i] = true;
    return any;
}

static bool refuse_pattern(const struct recipes *recipes, const char *pattern, struct text *error)
{
    struct suggestion suggestion = {.typed = pattern};
    for (size_t i = 0; i < recipes->count; i++) {
        suggestion_consider(&suggestion, recipes->items[i].name);
        suggestion_consider(&suggestion, path_base(recipes->items[i].files.items[0]));
    }
    fail(error, "--only '%s' matches no program's name or file", pattern);
    suggestion_add(error, &suggestion);
    return false;
}

bool recipes_keep_matching(struct recipes *recipes, const struct list *patterns, struct text *error)
{
    AUTO_FREE bool *wanted = xcalloc(recipes->count, sizeof *wanted);
    EACH (pattern, patterns->items, patterns->count) {
        AUTO_FREE char *anywhere = xformat("*%s*", *pattern);
        if (!mark_matches(recipes, *pattern, wanted) && !mark_matches(recipes, anywhere, wanted))
            return refuse_pattern(recipes, *pattern, error);
    }
    if (patterns->count)
        recipes_keep(recipes, wanted);
    return true;
}

void recipes_keep(struct recipes *recipes, const bool *wanted)
{
    size_t kept = 0;
    for (size_t i = 0; i < recipes->count; i++) {
        if (wanted[i])
            recipes->items[kept++] = recipes->items[i];
        else
            recipe_free(&recipes->items[i]);
    }
    recipes->count = kept;
}
