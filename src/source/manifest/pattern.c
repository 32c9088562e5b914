#include "source/manifest/manifest.h"

#include "os/file.h"

#include <errno.h>

enum { DEEPEST_BRACES = 32 };

size_t count_times(size_t a, size_t b)
{
    return b && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

static const char *step(const char *at)
{
    return at + (*at == '\\' && at[1] ? 2 : 1);
}

static bool ends_choice(char character, unsigned depth)
{
    return !character || character == '}' || (depth && character == ',');
}

/* Counts up to the end of a choice, or of the pattern at depth 0. */
static size_t count_sequence(const char **cursor, unsigned depth)
{
    size_t product = 1;
    while (product && !ends_choice(**cursor, depth)) {
        if (**cursor != '{') {
            *cursor = step(*cursor);
            continue;
        }
        size_t sum = 0;
        do {
            ++*cursor;
            const size_t count = depth < DEEPEST_BRACES ? count_sequence(cursor, depth + 1) : 0;
            if (!count || !**cursor)
                return 0;
            sum = count > SIZE_MAX - sum ? SIZE_MAX : sum + count;
        } while (**cursor == ',');
        ++*cursor;
        product = count_times(product, sum);
    }
    return product;
}

size_t pattern_count(const char *pattern, struct text *error)
{
    const char *cursor = pattern;
    const size_t count = count_sequence(&cursor, 0);
    if (count && !*cursor)
        return count;
    AUTO_FREE char *word = pattern_word(pattern);
    fail(error,
         "the braces in '%s' do not pair up; a choice holds no blank, and a literal brace needs "
         "quotes",
         word);
    return 0;
}

/* Replaces the heads by each head followed by each tail. */
static void multiply(struct list *heads, const struct list *tails)
{
    struct list products = {0};
    for (size_t h = 0; h < heads->count; h++)
        for (size_t t = 0; t < tails->count; t++)
            list_add_owned(&products, xformat("%s%s", heads->items[h], tails->items[t]));
    list_free(heads);
    *heads = products;
}

static void expand_sequence(const char **cursor, unsigned depth, struct list *words);

/* As in a shell, braces without a comma stand for themselves. */
static void expand_braces(const char **cursor, unsigned depth, struct list *choices)
{
    size_t commas = 0;
    for (++*cursor, expand_sequence(cursor, depth + 1, choices); *(*cursor)++ == ','; commas++)
        expand_sequence(cursor, depth + 1, choices);
    for (size_t i = 0; !commas && i < choices->count; i++) {
        AUTO_FREE char *inner = choices->items[i];
        choices->items[i] = xformat("\\{%s\\}", inner);
    }
}

static void expand_sequence(const char **cursor, unsigned depth, struct list *words)
{
    AUTO(list_free) struct list heads = {0};
    list_add(&heads, "");
    while (!ends_choice(**cursor, depth)) {
        AUTO(list_free) struct list tails = {0};
        const char *start = *cursor;
        while (!ends_choice(**cursor, depth) && **cursor != '{')
            *cursor = step(*cursor);
        if (*cursor == start)
            expand_braces(cursor, depth, &tails);
        else
            list_add_owned(&tails, xstrndup(start, (size_t)(*cursor - start)));
        multiply(&heads, &tails);
    }
    list_extend(words, &heads);
}

void pattern_expand(const char *pattern, struct list *patterns)
{
    expand_sequence(&pattern, 0, patterns);
}

bool pattern_has_wildcard(const char *pattern)
{
    for (const char *at = pattern; *at; at = step(at))
        if (*at == '*' || *at == '?')
            return true;
    return false;
}

char *pattern_word(const char *pattern)
{
    struct text word = {0};
    for (const char *at = pattern; *at; at = step(at))
        text_char(&word, step(at)[-1]);
    return text_take(&word);
}

/* Adds the entries of the directory that one part of a path stands for. */
static bool find_entries(const char *part, const char *directory, struct snapshot *snapshot,
                         struct list *paths, struct text *error)
{
    const size_t before = paths->count;
    const char *named = *directory ? directory : ".";
    if (!directory_is_open(named, pattern_has_wildcard(part))) {
        fail(error, "cannot read the directory %s: %s", named, strerror(errno));
        snapshot_note(snapshot, named);
        return false;
    }
    if (!pattern_has_wildcard(part)) {
        AUTO_FREE char *name = pattern_word(part);
        AUTO_FREE char *path = path_join(directory, name);
        snapshot_note(snapshot, path);
        if (path_exists(path))
            list_add(paths, path);
        return true;
    }
    map_add(&snapshot->awaited_wildcards, part);
    const struct list *entries = snapshot_list(snapshot, directory);
    EACH (entry, entries->items, entries->count)
        if (wildcard_matches(part, *entry) && (**entry != '.' || *part == '.'))
            list_add_owned(paths, path_join(directory, *entry));
    list_sort(paths, before);
    return true;
}

/* On Windows a quoted backslash parts a path too, while the others only quote. */
static char *with_slashes(const char *pattern)
{
    struct text result = {0};
    for (const char *at = pattern; *at; at = step(at))
        if (is_path_separator(step(at)[-1]))
            text_char(&result, '/');
        else
            text_add(&result, at, (size_t)(step(at) - at));
    return text_take(&result);
}

bool pattern_find_files(const char *typed, const char *directory, struct snapshot *snapshot,
                        struct list *paths, struct text *error)
{
    bool good = true;
    AUTO(list_free) struct list parts = {0};
    AUTO(list_free) struct list found = {0};
    AUTO_FREE char *pattern = with_slashes(typed);
    AUTO_FREE char *root = xstrndup(pattern, *pattern == '\\' ? 0 : path_root_length(pattern));
    list_split(&parts, pattern + strlen(root), "/");
    list_add(&found, *root ? root : directory);
    for (size_t p = 0; p < parts.count; p++) {
        struct list deeper = {0};
        for (size_t i = 0; good && i < found.count; i++)
            if (!*found.items[i] || is_directory(found.items[i]))
                good = find_entries(parts.items[p], found.items[i], snapshot, &deeper, error);
        list_free(&found);
        found = deeper;
    }
    for (size_t i = 0; i < found.count; i++)
        if (!path_ends_in_separator(pattern) || is_directory(found.items[i]))
            list_add(paths, found.items[i]);
    return good;
}
