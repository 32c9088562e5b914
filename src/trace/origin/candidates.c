/* Finds and reads the files that a program's text may have come from. */
#include "trace/origin/search.h"

#include "os/file.h"
#include "trace/archive.h"
#include "trace/call.h"

/* What it takes to look at a directory's entry and to open a file, as bytes of the budget. */
enum { COST_OF_AN_ENTRY = 640, COST_OF_A_FILE = 768 };
#define LARGEST_FILE (8 * MIB)

/* Backups and logs hold the same text, and are never the file to edit. */
#define PASSED_OVER \
    ".* *~ *# *.bak *.orig *.rej *.diff *.patch *.log *.out *.o *.a *.so *.pyc *.png *.jpg"
#define KERNEL_FILES "*.cl *.clh *.ocl *.opencl *.clc"

/* A breadth-first walk, so that a search that is cut short has seen the nearest files. */
struct directory_walk {
    struct search_budget *budget;
    struct list queue;
    /* The directories and files that have been met, by whatever path. */
    struct map seen;
    /* The files with the name of a kernel, and the rest. */
    struct list likely;
    struct list unlikely;
};

static bool is_new(struct directory_walk *walk, const struct file_facts *facts)
{
    return map_add(&walk->seen, NUMBER_KEY(facts->file_system, facts->number));
}

/* The files of /proc have no size, and reading some of them blocks. */
static bool is_readable(const struct file_facts *facts)
{
    return facts->is_regular && facts->size && facts->size <= LARGEST_FILE;
}

static void visit(struct directory_walk *walk, const char *directory)
{
    const struct file_facts own = file_facts_of(directory);
    AUTO(list_free) struct list names = {0};
    if (own.is_directory && is_new(walk, &own) && !is_archive(directory))
        directory_list(directory, &names);
    list_sort(&names, 0);
    for (size_t i = 0; i < names.count && walk->budget->listing > 0; i++) {
        walk->budget->listing -= COST_OF_AN_ENTRY;
        if (has_pattern_for(PASSED_OVER, names.items[i]))
            continue;
        AUTO_FREE char *path = path_join(directory, names.items[i]);
        const struct file_facts facts = file_facts_of(path);
        /* Another file system may be /sys, or a server that does not answer. */
        if (facts.is_directory && facts.file_system == own.file_system && is_real_directory(path))
            list_add(&walk->queue, path);
        else if (is_readable(&facts) && is_new(walk, &facts))
            list_add(has_pattern_for(KERNEL_FILES, names.items[i]) ? &walk->likely
                                                                   : &walk->unlikely,
                     path);
    }
}

static void add_paths_below(struct list *paths, struct directory_walk *walk,
                            const struct list *directories)
{
    list_extend(&walk->queue, directories);
    for (size_t i = 0; i < walk->queue.count && walk->budget->listing > 0; i++)
        visit(walk, walk->queue.items[i]);
    list_extend(paths, &walk->likely);
    list_extend(paths, &walk->unlikely);
    list_free(&walk->queue);
    list_free(&walk->likely);
    list_free(&walk->unlikely);
}

static bool has_long_strings(const char *text)
{
    return contains(text, "\\n\"\n") || contains(text, "\\n\"\r") || contains(text, "R\"");
}

/* Adds the file if it is text. */
static void read_candidate(struct candidate_files *candidates, const char *path,
                           const struct list *named, struct search_budget *budget)
{
    /* A file that is no text needs no normalizing, which takes most of the time. */
    enum { SPEEDUP_WITHOUT_TEXT = 24 };
    struct text content = {0};
    const bool is_text = is_regular_file(path) && file_read(path, LARGEST_FILE, &content, NULL) &&
                         saved_text_to_utf8(&content, NULL);
    budget->reading -=
        COST_OF_A_FILE + (int64_t)content.length / (is_text ? 1 : SPEEDUP_WITHOUT_TEXT);
    if (!is_text) {
        text_free(&content);
        return;
    }
    struct candidate_file *file = *APPEND(candidates->items, candidates->count) =
        xcalloc(1, sizeof *file);
    *file = (struct candidate_file){xstrdup(path), .content = content};
    EACH (directory, named->items, named->count)
        file->is_named |= path_is_below(path, *directory);
    file->is_plain = has_pattern_for(KERNEL_FILES, path_base(path)) ||
                     (ends_with(path, ".h") && !has_long_strings(text_view(&content)));
    file->normalized = normalize_text(&file->content);
}

struct candidate_files candidates_gather(const struct map *known, const struct list *named,
                                         const struct list *others, struct search_budget *budget)
{
    struct directory_walk walk = {budget};
    AUTO(list_free) struct list paths = {0};
    MAP_EACH (file, known) {
        const struct file_facts facts = file_facts_of(file->key);
        if (is_readable(&facts) && is_new(&walk, &facts))
            list_add(&paths, file->key);
    }
    add_paths_below(&paths, &walk, named);
    add_paths_below(&paths, &walk, others);
    map_free(&walk.seen);

    struct candidate_files candidates = {0};
    for (size_t i = 0; i < paths.count && budget->reading > 0; i++)
        read_candidate(&candidates, paths.items[i], named, budget);
    return candidates;
}

void candidates_free(struct candidate_files *candidates)
{
    EACH (file, candidates->items, candidates->count) {
        free((*file)->path);
        text_free(&(*file)->content);
        normalized_free(&(*file)->normalized);
        free(*file);
    }
    free(candidates->items);
}
