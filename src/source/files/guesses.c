#include "source/files/guesses.h"

#include "os/file.h"

/* Keeps macros that stand for each other from multiplying a name without end. */
enum { MOST_SPELLINGS = 32 };

void guesses_open(struct guesses *guesses, struct snapshot *snapshot)
{
    *guesses = (struct guesses){snapshot, js_object(), js_object(), js_object()};
}

static void add_to_set(js *sets, const char *key, size_t key_length, const char *member)
{
    char *name = xstrndup(key, key_length);
    js *set = js_get(sets, name);
    js_set(set ? set : js_set(sets, name, js_object()), member, NULL);
    free(name);
}

void guesses_add_macros(struct guesses *guesses, const struct list *definitions)
{
    for (size_t i = 0; i < definitions->count; i++) {
        const size_t length = strcspn(definitions->items[i], "=");
        add_to_set(guesses->macros, definitions->items[i], length,
                   definitions->items[i] + length + 1);
    }
}

/* Adds each spelling that has one of the name's macros replaced by a value. */
static void expand(const struct guesses *guesses, const char *name, struct list *spellings)
{
    for (const char *start = name; *start && spellings->count < MOST_SPELLINGS;) {
        const char *end = start;
        while (is_identifier_char(*end))
            end++;
        char *word = xstrndup(start, (size_t)(end - start));
        JS_MEMBERS (value, js_get(guesses->macros, word)) {
            if (spellings->count == MOST_SPELLINGS)
                break;
            char *spelling = xformat("%.*s%s%s", (int)(start - name), name, value.key, end);
            list_add_once(spellings, spelling);
            free(spelling);
        }
        free(word);
        start = end + (*end != '\0');
    }
}

void guesses_add_names(struct guesses *guesses, const struct list *names)
{
    enum { LONGEST_PATH = 4096 };
    for (size_t i = 0; i < names->count; i++) {
        struct list spellings = {0};
        list_add(&spellings, names->items[i]);
        for (size_t s = 0; s < spellings.count; s++) {
            const char *name = spellings.items[s];
            if (strlen(name) > LONGEST_PATH)
                continue;
            char *first = xstrndup(name, strcspn(name, "/"));
            add_to_set(guesses->by_first_part, first, strlen(first), name);
            js_set(guesses->snapshot->awaited_names, first, NULL);
            free(first);
            expand(guesses, name, &spellings);
        }
        list_free(&spellings);
    }
}

static void try_names(const struct guesses *guesses, const char *directory, const char *first_part,
                      struct list *paths)
{
    JS_MEMBERS (name, js_get(guesses->by_first_part, first_part)) {
        char *path = path_join(directory, name.key);
        if (snapshot_has_file(guesses->snapshot, path))
            list_add(paths, path);
        free(path);
    }
}

void guesses_find(struct guesses *guesses, const char *directory, struct list *paths)
{
    if (js_has(guesses->searched, directory))
        return;
    const size_t before = paths->count;
    /* Absolute names lead to the same files from everywhere. */
    if (!js_count(guesses->searched))
        try_names(guesses, directory, "", paths);
    js_set(guesses->searched, directory, NULL);
    try_names(guesses, directory, ".", paths);
    try_names(guesses, directory, "..", paths);
    JS_MEMBERS (entry, snapshot_list(guesses->snapshot, directory))
        try_names(guesses, directory, entry.key, paths);
    list_sort(paths, before);
}

void guesses_close(struct guesses *guesses)
{
    js_free(guesses->by_first_part);
    js_free(guesses->macros);
    js_free(guesses->searched);
}
