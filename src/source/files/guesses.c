#include "source/files/guesses.h"

#include "os/file.h"

/* Keeps macros that stand for each other from multiplying a name without end. */
enum { MOST_SPELLINGS = 32 };

static void add_to_set(struct map *sets, const char *key, const char *member)
{
    struct map_entry *set = map_put(sets, key);
    if (!set->pointer)
        set->pointer = xcalloc(1, sizeof(struct map));
    map_add(set->pointer, member);
}

static void free_sets(struct map *sets)
{
    MAP_EACH (set, sets) {
        map_free(set->pointer);
        free(set->pointer);
    }
    map_free(sets);
}

void guesses_add_macros(struct guesses *guesses, const struct list *definitions)
{
    EACH (definition, definitions->items, definitions->count) {
        AUTO_FREE char *name = xstrndup(*definition, strcspn(*definition, "="));
        add_to_set(&guesses->macros, name, *definition + strlen(name) + 1);
    }
}

/* Adds each spelling that has one of the name's macros replaced by a value. */
static void expand(const struct guesses *guesses, const char *name, struct list *spellings)
{
    for (const char *start = name; *start && spellings->count < MOST_SPELLINGS;) {
        const char *end = start;
        while (is_identifier_char(*end))
            end++;
        AUTO_FREE char *word = xstrndup(start, (size_t)(end - start));
        MAP_EACH (value, map_pointer(&guesses->macros, word)) {
            if (spellings->count == MOST_SPELLINGS)
                break;
            AUTO_FREE char *spelling =
                xformat("%.*s%s%s", (int)(start - name), name, value->key, end);
            list_add_once(spellings, spelling);
        }
        start = end + (*end != '\0');
    }
}

void guesses_add_names(struct guesses *guesses, const struct list *names)
{
    enum { LONGEST_PATH = 4096 };
    for (size_t i = 0; i < names->count; i++) {
        AUTO(list_free) struct list spellings = {0};
        list_add(&spellings, names->items[i]);
        for (size_t s = 0; s < spellings.count; s++) {
            const char *name = spellings.items[s];
            if (strlen(name) > LONGEST_PATH)
                continue;
            AUTO_FREE char *first =
                xstrndup(name, path_is_absolute(name) ? 0 : strcspn(name, PATH_SEPARATORS));
            add_to_set(&guesses->by_first_part, first, name);
            map_add(&guesses->snapshot->awaited_entries, first);
            expand(guesses, name, &spellings);
        }
    }
}

static void try_names(const struct guesses *guesses, const char *directory, const char *first_part,
                      struct list *paths)
{
    MAP_EACH (name, map_pointer(&guesses->by_first_part, first_part)) {
        AUTO_FREE char *path = path_join(directory, name->key);
        if (snapshot_has_file(guesses->snapshot, path))
            list_add(paths, path);
    }
}

void guesses_find(struct guesses *guesses, const char *directory, struct list *paths)
{
    if (!map_add(&guesses->searched, directory))
        return;
    const size_t before = paths->count;
    /* Absolute names lead to the same files from everywhere. */
    if (map_count(&guesses->searched) == 1)
        try_names(guesses, directory, "", paths);
    try_names(guesses, directory, ".", paths);
    try_names(guesses, directory, "..", paths);
    const struct list *entries = snapshot_list(guesses->snapshot, directory);
    EACH (entry, entries->items, entries->count)
        try_names(guesses, directory, *entry, paths);
    list_sort(paths, before);
}

void guesses_free(struct guesses *guesses)
{
    free_sets(&guesses->by_first_part);
    free_sets(&guesses->macros);
    map_free(&guesses->searched);
}
