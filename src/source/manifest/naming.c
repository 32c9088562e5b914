#include "source/manifest/naming.h"

#include "base/suggest.h"
#include "os/file.h"

/* As keys, in order: all that makes the program what it is, as the user would write it. */
static js *traits_of(const struct recipe *recipe)
{
    struct list phrases = {0};
    js *traits = js_object();
    list_extend(&phrases, &recipe->files);
    compile_options_describe(&recipe->options, &phrases);
    for (size_t i = 0; i < phrases.count; i++)
        js_set(traits, phrases.items[i], NULL);
    list_free(&phrases);
    return traits;
}

void recipes_tell_apart(struct recipes *recipes)
{
    js *sizes = js_object();
    js *families = js_object();
    for (size_t i = 0; i < recipes->count; i++)
        js_add_to(sizes, recipes->items[i].name, 1);
    for (size_t i = 0; i < recipes->count; i++) {
        const char *name = recipes->items[i].name;
        if (js_uint_or(sizes, name, 0) == 1)
            continue;
        js *counts =
            js_has(families, name) ? js_get(families, name) : js_set(families, name, js_object());
        js *traits = traits_of(&recipes->items[i]);
        JS_MEMBERS (trait, traits)
            js_add_to(counts, trait.key, 1);
        js_free(traits);
    }
    for (size_t i = 0; i < recipes->count; i++) {
        struct recipe *recipe = &recipes->items[i];
        const js *counts = js_get(families, recipe->name);
        js *traits = counts ? traits_of(recipe) : NULL;
        struct text name = {0};
        text_put(&name, recipe->name);
        JS_MEMBERS (trait, traits)
            if (js_uint_or(counts, trait.key, 0) < js_uint_or(sizes, recipe->name, 0))
                text_format(&name, " %s", trait.key);
        free(recipe->name);
        recipe->name = text_take(&name);
        js_free(traits);
    }
    js_free(families);
    js_free(sizes);
}

/* Any tail of the path that starts a name may match, so "k.cl" finds "src/k.cl". */
static bool matches_path(const char *pattern, const char *path)
{
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (wildcard_matches(pattern, tail))
            return true;
    return same_file(pattern, path);
}

static bool matches(const char *pattern, const struct recipe *recipe)
{
    /* The name that a family of variants shares stands for all of them. */
    char *family = xformat("%s *", pattern);
    bool found = equal(pattern, recipe->name) || wildcard_matches(pattern, recipe->name) ||
                 wildcard_matches(family, recipe->name);
    for (size_t i = 0; !found && i < recipe->files.count; i++)
        found = matches_path(pattern, recipe->files.items[i]);
    free(family);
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
    bool *wanted = xcalloc(recipes->count, sizeof *wanted);
    bool good = true;
    for (size_t i = 0; good && i < patterns->count; i++) {
        char *anywhere = xformat("*%s*", patterns->items[i]);
        good = mark_matches(recipes, patterns->items[i], wanted) ||
               mark_matches(recipes, anywhere, wanted) ||
               refuse_pattern(recipes, patterns->items[i], error);
        free(anywhere);
    }
    if (good && patterns->count)
        recipes_keep(recipes, wanted);
    free(wanted);
    return good;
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
