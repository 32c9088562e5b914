#include "trace/archive.h"

#include "os/file.h"
#include "os/private.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

/*
 * Entries that each end in a NUL: names, and "/HASH/NAME" for each content that a file was given.
 * An entry is added first, so that it is there even if clprobe is killed.
 */
#define INVENTORY ".clprobe-trace"

bool is_archive(const char *directory)
{
    char *path = path_join(directory, INVENTORY);
    const bool found = is_regular_file(path);
    free(path);
    return found;
}

static char *content_entry(const char *name, uint64_t hash)
{
    return xformat("/%" PRIx64 "/%s", hash, name);
}

static void read_inventory(struct archive *archive)
{
    struct text content = {0};
    struct text error = {0};
    char *path = path_join(archive->location, INVENTORY);
    if (is_regular_file(path) && file_read(path, 256 * MIB, &content, &error))
        js_set(archive->inventory, INVENTORY, NULL);
    for (size_t at = 0; at < content.length; at += strlen(content.data + at) + 1)
        js_set(archive->inventory, content.data + at, NULL);
    free(path);
    text_free(&content);
    text_free(&error);
}

/* A write that failed may have left an empty file. */
static bool is_as_written(const struct archive *archive, const char *name, const char *path)
{
    struct text content = {0};
    struct text error = {0};
    char *target = link_target(path);
    const bool is_read =
        !target && is_regular_file(path) && file_read(path, 1024 * MIB, &content, &error);
    char *entry = content_entry(name, hash_bytes(HASH_START, content.data, content.length));
    const bool is_same = is_read && (!content.length || js_has(archive->inventory, entry));
    free(entry);
    free(target);
    text_free(&content);
    text_free(&error);
    return is_same;
}

/* Adds the names of all that is below, each directory after its contents. */
static bool list_tree(const struct archive *archive, const char *below, struct list *found,
                      struct text *error)
{
    struct list names = {0};
    char *directory = path_join(archive->location, below);
    bool good = directory_list(directory, &names) ||
                fail(error, "cannot read %s: %s", directory, strerror(errno));
    list_sort(&names, 0);
    for (size_t i = 0; good && i < names.count; i++) {
        char *name = path_join(below, names.items[i]);
        char *path = path_join(archive->location, name);
        if (!js_has(archive->inventory, name))
            good = fail(error,
                        "%s holds %s, which is not from a trace; choose another directory with -o",
                        archive->path, name);
        else if (is_real_directory(path))
            good = list_tree(archive, name, found, error);
        else if (!equal(name, INVENTORY) && !is_as_written(archive, name, path))
            good = fail(error,
                        "%s holds %s, which has been changed since the trace; move it away, or "
                        "choose another directory with -o",
                        archive->path, name);
        if (good)
            list_add(found, path);
        free(path);
        free(name);
    }
    free(directory);
    list_free(&names);
    return good;
}

bool archive_open(struct archive *archive, const char *path, struct text *error)
{
    *archive = (struct archive){.path = xstrdup(path),
                                .was_created = make_directory(path),
                                .inventory = js_object(),
                                .hashes = js_object()};
    if (!archive->was_created && errno != EEXIST)
        return fail(error, "cannot create %s: %s", path, strerror(errno));
    if (!is_directory(path))
        return fail(error, "%s is not a directory", path);
    if (!is_writable(path))
        return fail(error, "cannot write in %s: %s", path, strerror(errno));
    if (!directory_claim(path))
        return fail(error, "another trace is writing to %s; choose another directory with -o",
                    path);
    char *resolved = path_resolve(path);
    archive->location = path_join(resolved, "");
    free(resolved);
    read_inventory(archive);
    struct list found = {0};
    const bool good = list_tree(archive, "", &found, error);
    list_free(&found);
    return good;
}

static void note_problem(struct archive *archive, const char *name)
{
    if (!archive->problem)
        archive->problem =
            xformat("cannot save %s in %s: %s", name, archive->path, strerror(errno));
}

void archive_clear(struct archive *archive)
{
    struct list found = {0};
    struct text error = {0};
    list_tree(archive, "", &found, &error);
    for (size_t i = 0; i < found.count; i++)
        if (remove(found.items[i]) != 0)
            note_problem(archive, path_base(found.items[i]));
    js_free(archive->inventory);
    archive->inventory = js_object();
    list_free(&found);
    text_free(&error);
}

void archive_abandon(const struct archive *archive)
{
    if (archive->was_created)
        remove(archive->path);
}

static bool add_entry(struct archive *archive, const char *entry)
{
    char *inventory = path_join(archive->location, INVENTORY);
    const bool added = file_append(inventory, entry, strlen(entry) + 1);
    if (added)
        js_set(archive->inventory, entry, NULL);
    free(inventory);
    return added;
}

/* NULL if the name is taken or cannot be listed. Otherwise its path, which the caller frees. */
static char *claim(struct archive *archive, const char *name)
{
    char *path = path_join(archive->location, name);
    if (js_has(archive->inventory, name))
        return path;
    const bool taken = path_exists(path);
    errno = EEXIST;
    if (taken || !add_entry(archive, name)) {
        note_problem(archive, name);
        free(path);
        path = NULL;
    }
    return path;
}

/* As claim, for a file that is about to have the content with that hash. */
static char *claim_file(struct archive *archive, const char *name, uint64_t hash)
{
    char *path = claim(archive, name);
    char *entry = content_entry(name, hash);
    if (path && !js_has(archive->inventory, entry) && !add_entry(archive, entry)) {
        note_problem(archive, name);
        free(path);
        path = NULL;
    }
    free(entry);
    return path;
}

void archive_add_directory(struct archive *archive, const char *name)
{
    char *path = js_has(archive->inventory, name) ? NULL : claim(archive, name);
    if (path && !make_directory(path))
        note_problem(archive, name);
    free(path);
}

char *archive_place(struct archive *archive, const char *top, const char *path)
{
    struct list parts = {0};
    struct text name = {0};
    list_split(&parts, path, "/");
    text_put(&name, top);
    for (size_t i = 0; i < parts.count; i++) {
        archive_add_directory(archive, name.data);
        if (equal(parts.items[i], "..") && name.length > strlen(top))
            text_truncate(&name, (size_t)(strrchr(name.data, '/') - name.data));
        else if (!equal(parts.items[i], ".") && !equal(parts.items[i], ".."))
            text_format(&name, "/%s", parts.items[i]);
    }
    list_free(&parts);
    return text_take(&name);
}

void archive_save(struct archive *archive, const char *name, const struct text *content)
{
    struct text error = {0};
    const uint64_t hash = hash_bytes(HASH_START, content->data, content->length);
    char *path = claim_file(archive, name, hash);
    if (path && path_exists(path) && !is_as_written(archive, name, path))
        fail(&error, "%s in %s has been changed meanwhile, and is left as it is", name,
             archive->path);
    else if (path && file_replace(path, content->data, content->length, &error))
        js_set_uint(archive->hashes, name, hash);
    if (error.length && !archive->problem)
        archive->problem = text_take(&error);
    text_free(&error);
    free(path);
}

void archive_append(struct archive *archive, const char *name, const struct text *content)
{
    const uint64_t hash =
        hash_bytes(js_uint_or(archive->hashes, name, HASH_START), content->data, content->length);
    char *path = claim_file(archive, name, hash);
    if (path && file_append(path, content->data, content->length))
        js_set_uint(archive->hashes, name, hash);
    else if (path)
        note_problem(archive, name);
    free(path);
}

void archive_close(struct archive *archive)
{
    free(archive->path);
    free(archive->location);
    free(archive->problem);
    js_free(archive->inventory);
    js_free(archive->hashes);
}
