#include "trace/origin/candidates.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/file_facts.h"
#include "os/private.h"
#include "source/files/content.h"
#include "trace/archive.h"

#include <inttypes.h>

enum { MOST_ENTRIES = 100000 };
#define LARGEST_FILE (8 * MIB)
#define MOST_BYTES (64 * MIB)

struct directory_walk {
    double deadline;
    size_t entries;
    /* As keys: the directories and files that have been met, by whatever path. */
    js *seen;
    /* Files with the name of a kernel or a header, and the rest. */
    struct list likely;
    struct list unlikely;
};

static bool ends_with_any(const char *name, const char *const *endings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ends_with(name, endings[i]))
            return true;
    return false;
}

/* Backups and logs hold the same text, and are never the file to edit. */
static bool is_passed_over(const char *name)
{
    static const char *const endings[] = {"~",     "#",      ".bak", ".orig", ".rej",
                                          ".diff", ".patch", ".log", ".out",  ".o",
                                          ".a",    ".so",    ".pyc", ".png",  ".jpg"};
    return *name == '.' || ends_with_any(name, endings, COUNT_OF(endings));
}

static bool is_likely(const char *name)
{
    static const char *const endings[] = {".cl", ".clh", ".ocl", ".opencl", ".clc"};
    return ends_with_any(name, endings, COUNT_OF(endings));
}

static bool is_new(struct directory_walk *walk, const struct file_facts *facts)
{
    char *key = xformat("%" PRIx64 " %" PRIx64, facts->file_system, facts->number);
    const bool found = js_has(walk->seen, key);
    js_set(walk->seen, key, NULL);
    free(key);
    return !found;
}

static bool may_go_on(const struct directory_walk *walk)
{
    return walk->entries < MOST_ENTRIES && clock_seconds() < walk->deadline;
}

/* The files of /proc have no size, and reading some of them blocks. */
static bool is_readable(const struct file_facts *facts)
{
    return facts->is_regular && facts->size && facts->size <= LARGEST_FILE;
}

/* Another file system may be /sys, or a server that does not answer. */
static void visit(struct directory_walk *walk, const char *directory, struct list *queue)
{
    const struct file_facts own = file_facts_of(directory);
    struct list names = {0};
    if (own.is_directory && is_new(walk, &own) && !is_archive(directory))
        directory_list(directory, &names);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count && may_go_on(walk); i++, walk->entries++) {
        if (is_passed_over(names.items[i]))
            continue;
        char *path = path_join(directory, names.items[i]);
        const struct file_facts facts = file_facts_of(path);
        if (facts.is_directory && facts.file_system == own.file_system && is_real_directory(path))
            list_add(queue, path);
        else if (is_readable(&facts) && is_new(walk, &facts))
            list_add(is_likely(path) ? &walk->likely : &walk->unlikely, path);
        free(path);
    }
    list_free(&names);
}

/* Nearest first, since the search may not get to the end. */
static void walk_below(struct directory_walk *walk, const struct list *directories)
{
    struct list queue = {0};
    list_extend(&queue, directories);
    for (size_t i = 0; i < queue.count && may_go_on(walk); i++)
        visit(walk, queue.items[i], &queue);
    list_free(&queue);
}

static bool is_below_any(const char *path, const struct list *directories)
{
    for (size_t i = 0; i < directories->count; i++)
        if (path_is_below(path, directories->items[i]))
            return true;
    return false;
}

static void candidate_free(struct candidate *candidate)
{
    free(candidate->path);
    text_free(&candidate->content);
    normalized_free(&candidate->normalized);
    free(candidate);
}

static bool has_long_strings(const char *text)
{
    return contains(text, "\\n\"\n") || contains(text, "\\n\"\r") || contains(text, "R\"");
}

/* NULL unless it is text. */
static struct candidate *read_candidate(const char *path)
{
    struct candidate *candidate = xcalloc(1, sizeof *candidate);
    struct text error = {0};
    struct repairs repairs;
    const bool good = is_regular_file(path) &&
                      file_read(path, LARGEST_FILE, &candidate->content, &error) &&
                      content_clean(&candidate->content, &repairs, &error);
    text_free(&error);
    if (!good) {
        candidate_free(candidate);
        return NULL;
    }
    candidate->path = xstrdup(path);
    candidate->is_plain = is_likely(path) || (ends_with(path, ".h") &&
                                              !has_long_strings(text_view(&candidate->content)));
    candidate->normalized = normalize_text(&candidate->content);
    return candidate;
}

static void list_paths(const struct candidate_search *search, struct list *paths)
{
    struct directory_walk walk = {.deadline = clock_seconds() + search->seconds / 2,
                                  .seen = js_object()};
    for (size_t i = 0; i < search->known->count; i++) {
        const struct file_facts facts = file_facts_of(search->known->items[i]);
        if (is_readable(&facts) && is_new(&walk, &facts))
            list_add(paths, search->known->items[i]);
    }
    const struct list *const tiers[] = {search->named, search->others};
    for (size_t i = 0; i < COUNT_OF(tiers); i++) {
        walk_below(&walk, tiers[i]);
        list_extend(paths, &walk.likely);
        list_extend(paths, &walk.unlikely);
        list_free(&walk.likely);
        list_free(&walk.unlikely);
    }
    js_free(walk.seen);
}

struct candidates candidates_gather(const struct candidate_search *search)
{
    struct candidates candidates = {0};
    struct list paths = {0};
    size_t bytes = 0;
    list_paths(search, &paths);
    const double deadline = clock_seconds() + search->seconds / 2;
    for (size_t i = 0; i < paths.count && bytes < MOST_BYTES && clock_seconds() < deadline; i++) {
        struct candidate *candidate = read_candidate(paths.items[i]);
        if (!candidate)
            continue;
        candidate->is_named = is_below_any(candidate->path, search->named);
        bytes += candidate->content.length;
        *APPEND(candidates.items, candidates.count) = candidate;
    }
    list_free(&paths);
    return candidates;
}

void candidates_free(struct candidates *candidates)
{
    for (size_t i = 0; i < candidates->count; i++)
        candidate_free(candidates->items[i]);
    free(candidates->items);
}
