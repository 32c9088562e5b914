#include "trace/archive.h"

#include "os/file.h"

#include <errno.h>
#include <inttypes.h>

/*
 * Entries that each end in a NUL: names, and "/HASH/NAME" for each content that a file was given.
 * A stream has "/any/NAME".
 * An entry is added first, so that it is there even if clprobe is killed.
 */
#define INVENTORY ".clprobe-trace"

bool is_archive(const char *directory)
{
    AUTO_FREE char *path = path_join(directory, INVENTORY);
    return is_regular_file(path);
}

static char *content_entry(const char *name, uint64_t hash)
{
    return xformat("/%" PRIx64 "/%s", hash, name);
}

static char *stream_entry(const char *name)
{
    return xformat("/any/%s", name);
}

static void read_inventory(struct archive *archive)
{
    AUTO(text_free) struct text content = {0};
    AUTO_FREE char *path = path_join(archive->location, INVENTORY);
    if (is_regular_file(path) && file_read(path, 256 * MIB, &content, NULL))
        map_add(&archive->inventory, INVENTORY);
    for (size_t at = 0; at < content.length; at += strlen(content.data + at) + 1)
        map_add(&archive->inventory, content.data + at);
}

static bool is_as_written(const struct archive *archive, const char *name, const char *path)
{
    AUTO(text_free) struct text content = {0};
    AUTO_FREE char *target = link_target(path);
    AUTO_FREE char *stream = stream_entry(name);
    if (target || !is_regular_file(path))
        return false;
    if (map_has(&archive->inventory, stream))
        return true;
    if (!file_read(path, 1024 * MIB, &content, NULL))
        return false;
    AUTO_FREE char *entry =
        content_entry(name, hash_bytes(HASH_START, content.data, content.length));
    /* A write that failed may have left an empty file. */
    return !content.length || map_has(&archive->inventory, entry);
}

/* Adds the paths of all that is below, each directory after its contents. */
static bool list_tree(const struct archive *archive, const char *below, struct list *found,
                      struct text *error)
{
    AUTO(list_free) struct list names = {0};
    AUTO_FREE char *directory = path_join(archive->location, below);
    if (!directory_list(directory, &names))
        return fail(error, "cannot read %s: %s", directory, strerror(errno));
    list_sort(&names, 0);
    EACH (base, names.items, names.count) {
        AUTO_FREE char *name = path_join(below, *base);
        AUTO_FREE char *path = path_join(archive->location, name);
        const bool has_contents = is_real_directory(path);
        if (!map_has(&archive->inventory, name))
            return fail(error,
                        "%s holds %s, which is not from a trace; choose another directory with -o",
                        archive->path, name);
        if (has_contents && !list_tree(archive, name, found, error))
            return false;
        if (!has_contents && !equal(name, INVENTORY) && !is_as_written(archive, name, path))
            return fail(error,
                        "%s holds %s, which has been changed since the trace; move it away, or "
                        "choose another directory with -o",
                        archive->path, name);
        list_add(found, path);
    }
    return true;
}

bool archive_open(struct archive *archive, const char *path, struct text *error)
{
    *archive = (struct archive){.path = xstrdup(path)};
    archive->was_created = make_directory(path);
    if (!archive->was_created && errno != EEXIST)
        return fail(error, "cannot create %s: %s", path, strerror(errno));
    if (!is_directory(path))
        return fail(error, "%s is not a directory", path);
    if (!is_writable(path))
        return fail(error, "cannot write in %s: %s", path, strerror(errno));
    if (!directory_claim(path))
        return fail(error, "another trace is writing to %s; choose another directory with -o",
                    path);
    AUTO_FREE char *resolved = path_resolve(path);
    AUTO(list_free) struct list found = {0};
    archive->location = path_join(resolved, "");
    read_inventory(archive);
    return list_tree(archive, "", &found, error);
}

void archive_note_problem(struct archive *archive, const char *name)
{
    if (!archive->problem)
        archive->problem =
            xformat("cannot save %s in %s: %s", name, archive->path, strerror(errno));
}

void archive_clear(struct archive *archive)
{
    AUTO(list_free) struct list found = {0};
    list_tree(archive, "", &found, NULL);
    EACH (path, found.items, found.count)
        if (!path_remove(*path))
            archive_note_problem(archive, path_base(*path));
    map_free(&archive->inventory);
}

void archive_abandon(const struct archive *archive)
{
    if (archive->was_created)
        path_remove(archive->path);
}

static bool add_entry(struct archive *archive, const char *entry)
{
    AUTO_FREE char *inventory = path_join(archive->location, INVENTORY);
    return map_has(&archive->inventory, entry) ||
           (file_append(inventory, entry, strlen(entry) + 1) &&
            map_add(&archive->inventory, entry));
}

/* Lists the name, and its coming content if there is any. Returns the path, or NULL on failure. */
static char *claim(struct archive *archive, const char *name, const uint64_t *hash)
{
    AUTO_FREE char *path = path_join(archive->location, name);
    AUTO_FREE char *content = hash ? content_entry(name, *hash) : NULL;
    if (!map_has(&archive->inventory, name) && path_exists(path))
        errno = EEXIST;
    else if (add_entry(archive, name) && (!content || add_entry(archive, content)))
        return xstrdup(path);
    archive_note_problem(archive, name);
    return NULL;
}

void archive_add_directory(struct archive *archive, const char *name)
{
    AUTO_FREE char *path = map_has(&archive->inventory, name) ? NULL : claim(archive, name, NULL);
    if (path && !make_directory(path))
        archive_note_problem(archive, name);
}

char *archive_place(struct archive *archive, const char *top, const char *path)
{
    AUTO(list_free) struct list steps = {0};
    char *name = xstrdup(top);
    path_split(&steps, path);
    EACH (step, steps.items, steps.count) {
        const bool goes_up = equal(*step, "..");
        archive_add_directory(archive, name);
        if (goes_up ? equal(name, top) : equal(*step, "."))
            continue;
        AUTO_FREE char *before = name;
        name = goes_up ? path_parent(before) : path_join(before, *step);
    }
    return name;
}

void archive_save(struct archive *archive, const char *name, const struct text *content)
{
    AUTO(text_free) struct text error = {0};
    const uint64_t hash = hash_bytes(HASH_START, content->data, content->length);
    AUTO_FREE char *path = claim(archive, name, &hash);
    if (path && path_exists(path) && !is_as_written(archive, name, path))
        fail(&error, "%s in %s has been changed meanwhile, and is left as it is", name,
             archive->path);
    else if (path && file_replace(path, content->data, content->length, &error))
        map_put(&archive->hashes, name)->number = hash;
    if (error.length && !archive->problem)
        archive->problem = text_take(&error);
}

void archive_append(struct archive *archive, const char *name, const struct text *content)
{
    const uint64_t hash =
        hash_bytes(map_number(&archive->hashes, name, HASH_START), content->data, content->length);
    AUTO_FREE char *path = claim(archive, name, &hash);
    if (path && file_append(path, content->data, content->length))
        map_put(&archive->hashes, name)->number = hash;
    else if (path)
        archive_note_problem(archive, name);
}

char *archive_add_stream(struct archive *archive, const char *name)
{
    AUTO_FREE char *path = claim(archive, name, NULL);
    AUTO_FREE char *stream = stream_entry(name);
    if (path && add_entry(archive, stream) && file_append(path, "", 0)) {
        map_add(&archive->hashes, name);
        return xstrdup(path);
    }
    archive_note_problem(archive, name);
    return NULL;
}

void archive_close(struct archive *archive)
{
    free(archive->path);
    free(archive->location);
    free(archive->problem);
    map_free(&archive->inventory);
    map_free(&archive->hashes);
}
