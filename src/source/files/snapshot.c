#include "source/files/snapshot.h"

#include "base/digest.h"
#include "os/file.h"

struct snapshot *snapshot_new(void)
{
    return xcalloc(1, sizeof(struct snapshot));
}

char *location_of(const char *path)
{
    AUTO_FREE char *directory = path_directory(path);
    AUTO_FREE char *resolved = path_resolve(directory);
    return path_join(resolved, path_base(path));
}

bool names_descriptor(const char *path)
{
    return equal(path, "/dev/stdin") || path_is_below(path, "/dev/fd") ||
           path_is_below(path, "/proc/self/fd");
}

uint64_t snapshot_note(struct snapshot *snapshot, const char *path)
{
    struct map_entry *noted = map_find(&snapshot->noted_paths, path);
    if (!noted) {
        noted = map_put(&snapshot->noted_paths, path);
        noted->number = file_stamp(path);
    }
    return noted->number;
}

void snapshot_substitute(struct snapshot *snapshot, const char *path, const struct text *bytes)
{
    snapshot->unsaved_location = location_of(path);
    snapshot->unsaved_bytes = bytes;
}

bool snapshot_is_unsaved(const struct snapshot *snapshot, const char *path)
{
    if (!snapshot->unsaved_location)
        return false;
    AUTO_FREE char *location = location_of(path);
    return equal(location, snapshot->unsaved_location) ||
           same_file(path, snapshot->unsaved_location);
}

bool snapshot_has_file(struct snapshot *snapshot, const char *path)
{
    if (snapshot_is_unsaved(snapshot, path))
        return true;
    return snapshot_note(snapshot, path) &&
           (map_has(&snapshot->by_path[false], path) || !is_directory(path));
}

const struct list *snapshot_list(struct snapshot *snapshot, const char *directory)
{
    struct map_entry *listed = map_put(&snapshot->listed_directories, directory);
    if (!listed->pointer) {
        const char *path = *directory ? directory : ".";
        listed->pointer = xcalloc(1, sizeof(struct list));
        snapshot_note(snapshot, path);
        directory_list(path, listed->pointer);
    }
    return listed->pointer;
}

static void refuse(struct source_text *text, struct text *reason)
{
    text->refusal = text_take(reason);
    text_free(&text->bytes);
}

/* Fills in all that follows from the text's bytes. */
static void examine(struct source_text *text, bool raw)
{
    struct text reason = {0};
    text_extend(&text->bytes, 0);
    const uint64_t digest = short_digest_of(text_view(&text->bytes), text->bytes.length);
    text->fingerprint = hash_bytes(text->fingerprint, &digest, sizeof digest);
    text->form = content_form(&text->bytes);
    if (text->form != FORM_SOURCE)
        return;
    text->host_kind = text->location ? host_program_kind(text->location, &text->bytes) : NULL;
    if (!raw && !(content_clean(&text->bytes, &text->repairs, &reason) &&
                  unwrap_raw_strings(&text->bytes, &text->repairs, &reason))) {
        refuse(text, &reason);
        return;
    }
    text->line_count = line_at(&text->bytes, text->bytes.length);
    scan_includes(text->bytes.data, &text->scan);
}

/* Adds an empty text, and has the entry point to it. */
static struct source_text *add_text(struct snapshot *snapshot, struct map_entry *entry)
{
    entry->pointer = xcalloc(1, sizeof(struct source_text));
    return *APPEND(snapshot->texts, snapshot->text_count) = entry->pointer;
}

static void load(const struct snapshot *snapshot, struct source_text *text, const char *path,
                 bool raw)
{
    struct text reason = {0};
    text->unsaved = text->location && snapshot_is_unsaved(snapshot, path);
    if (text->unsaved)
        text_add(&text->bytes, snapshot->unsaved_bytes->data, snapshot->unsaved_bytes->length);
    else
        text->unreadable = !file_read(path, SOURCE_LIMIT, &text->bytes, &reason);
    if (text->unreadable)
        refuse(text, &reason);
    else
        examine(text, raw);
}

const struct source_text *snapshot_read(struct snapshot *snapshot, const char *path, bool raw)
{
    struct map *by_path = &snapshot->by_path[raw];
    struct map_entry *named = map_put(by_path, path);
    if (named->pointer)
        return named->pointer;
    const uint64_t stamp = equal(path, "-") ? 1 : snapshot_note(snapshot, path);
    const bool is_stream =
        equal(path, "-") || (stamp && (!is_regular_file(path) || names_descriptor(path)));
    AUTO_FREE char *location = is_stream ? NULL : location_of(path);
    struct map_entry *located = location ? map_put(by_path, location) : named;
    if (!located->pointer) {
        struct source_text *text = add_text(snapshot, located);
        text->location = copy_string(location);
        text->is_stream = is_stream;
        text->fingerprint = stamp;
        load(snapshot, text, path, raw);
    }
    return named->pointer = located->pointer;
}

void snapshot_provide(struct snapshot *snapshot, const char *path, const struct text *bytes,
                      bool raw)
{
    struct source_text *text = add_text(snapshot, map_put(&snapshot->by_path[raw], path));
    text_add(&text->bytes, bytes->data, bytes->length);
    examine(text, raw);
}

const struct source_text *snapshot_invent(struct snapshot *snapshot, const char *bytes)
{
    struct map_entry *invention = map_put(&snapshot->inventions, bytes);
    if (!invention->pointer) {
        struct source_text *text = add_text(snapshot, invention);
        text_put(&text->bytes, bytes);
        examine(text, true);
    }
    return invention->pointer;
}

bool snapshot_is_stale(const struct snapshot *snapshot)
{
    MAP_EACH (path, &snapshot->noted_paths)
        if (file_stamp(path->key) != path->number)
            return true;
    return false;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (size_t i = 0; i < snapshot->text_count; i++) {
        struct source_text *text = snapshot->texts[i];
        free(text->location);
        free(text->refusal);
        text_free(&text->bytes);
        include_scan_free(&text->scan);
        free(text);
    }
    MAP_EACH (listed, &snapshot->listed_directories) {
        list_free(listed->pointer);
        free(listed->pointer);
    }
    free(snapshot->texts);
    map_free(&snapshot->by_path[false]);
    map_free(&snapshot->by_path[true]);
    map_free(&snapshot->inventions);
    map_free(&snapshot->noted_paths);
    map_free(&snapshot->listed_directories);
    map_free(&snapshot->awaited_entries);
    map_free(&snapshot->awaited_wildcards);
    free(snapshot->unsaved_location);
    free(snapshot);
}
