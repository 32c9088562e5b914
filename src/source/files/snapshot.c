#include "source/files/snapshot.h"

#include "os/file.h"
#include "os/stamp.h"
#include "source/files/host_program.h"
#include "source/files/raw_string.h"

struct snapshot *snapshot_new(void)
{
    struct snapshot *snapshot = xcalloc(1, sizeof *snapshot);
    *snapshot = (struct snapshot){.index = {js_object(), js_object()},
                                  .stamps = js_object(),
                                  .inventions = js_object(),
                                  .listings = js_object(),
                                  .awaited_names = js_object()};
    return snapshot;
}

char *location_of(const char *path)
{
    char *directory = path_directory(path);
    char *resolved = path_resolve(directory);
    char *location = path_join(resolved, path_base(path));
    free(resolved);
    free(directory);
    return location;
}

static uint64_t stamp_of(struct snapshot *snapshot, const char *path)
{
    if (!js_has(snapshot->stamps, path))
        js_set_uint(snapshot->stamps, path, file_stamp(path));
    return js_uint_or(snapshot->stamps, path, 0);
}

void snapshot_note(struct snapshot *snapshot, const char *path)
{
    stamp_of(snapshot, path);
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
    char *location = location_of(path);
    const bool same =
        equal(location, snapshot->unsaved_location) || same_file(path, snapshot->unsaved_location);
    free(location);
    return same;
}

bool snapshot_has_file(struct snapshot *snapshot, const char *path)
{
    if (snapshot_is_unsaved(snapshot, path))
        return true;
    if (js_has(snapshot->index[false], path) && js_uint_or(snapshot->stamps, path, 0))
        return true;
    return stamp_of(snapshot, path) && !is_directory(path);
}

const js *snapshot_list(struct snapshot *snapshot, const char *directory)
{
    if (js_has(snapshot->listings, directory))
        return js_get(snapshot->listings, directory);
    struct list names = {0};
    const char *path = *directory ? directory : ".";
    snapshot_note(snapshot, path);
    directory_list(path, &names);
    js *listing = js_set(snapshot->listings, directory, js_object());
    for (size_t i = 0; i < names.count; i++)
        js_set(listing, names.items[i], NULL);
    list_free(&names);
    return listing;
}

static bool clean(struct source_text *text, struct text *reason)
{
    if (!content_clean(&text->bytes, &text->repairs, reason))
        return false;
    text->repairs.raw_string = is_raw_string(text->bytes.data);
    return !text->repairs.raw_string || unwrap_raw_strings(&text->bytes, &text->repairs, reason);
}

static void examine(struct source_text *text, bool raw)
{
    struct text reason = {0};
    text_extend(&text->bytes, 0);
    text->fingerprint = hash_bytes(text->fingerprint, text->bytes.data, text->bytes.length);
    text->form = content_form(&text->bytes);
    if (text->form != FORM_SOURCE)
        return;
    text->host_kind = text->location ? host_program_kind(text->location, &text->bytes) : NULL;
    if (!raw && !clean(text, &reason)) {
        text->refusal = text_take(&reason);
        text_free(&text->bytes);
        return;
    }
    text->line_count = line_at(&text->bytes, text->bytes.length);
    scan_includes(text_view(&text->bytes), &text->scan);
}

static struct source_text *add_text(struct snapshot *snapshot, const char *key, bool raw)
{
    js_set_uint(snapshot->index[raw], key, snapshot->text_count);
    return *APPEND(snapshot->texts, snapshot->text_count) = xcalloc(1, sizeof(struct source_text));
}

static void load(struct source_text *text, const char *path, bool raw)
{
    struct text reason = {0};
    text->unreadable = !file_read(path, SOURCE_LIMIT, &text->bytes, &reason);
    if (text->unreadable) {
        text->refusal = text_take(&reason);
        text_free(&text->bytes);
    } else {
        examine(text, raw);
    }
}

const struct source_text *snapshot_read(struct snapshot *snapshot, const char *path, bool raw)
{
    uint64_t index = 0;
    if (js_as_uint(js_get(snapshot->index[raw], path), &index))
        return snapshot->texts[index];
    const uint64_t stamp = equal(path, "-") ? 1 : stamp_of(snapshot, path);
    const bool is_pipe =
        equal(path, "-") || (stamp && (!is_regular_file(path) || starts_with(path, "/dev/fd/") ||
                                       equal(path, "/dev/stdin")));
    char *location = is_pipe ? NULL : location_of(path);
    if (location && js_as_uint(js_get(snapshot->index[raw], location), &index)) {
        js_set_uint(snapshot->index[raw], path, index);
        free(location);
        return snapshot->texts[index];
    }
    if (location)
        js_set_uint(snapshot->index[raw], location, snapshot->text_count);
    struct source_text *text = add_text(snapshot, path, raw);
    text->location = location;
    text->is_stream = is_pipe;
    text->fingerprint = stamp;
    text->unsaved = location && snapshot_is_unsaved(snapshot, path);
    if (text->unsaved) {
        text_add(&text->bytes, snapshot->unsaved_bytes->data, snapshot->unsaved_bytes->length);
        examine(text, raw);
    } else {
        load(text, path, raw);
    }
    return text;
}

void snapshot_provide(struct snapshot *snapshot, const char *path, const struct text *bytes,
                      bool raw)
{
    struct source_text *text = add_text(snapshot, path, raw);
    text_add(&text->bytes, bytes->data, bytes->length);
    examine(text, raw);
}

const struct source_text *snapshot_invent(struct snapshot *snapshot, const char *bytes)
{
    uint64_t index = 0;
    if (js_as_uint(js_get(snapshot->inventions, bytes), &index))
        return snapshot->texts[index];
    js_set_uint(snapshot->inventions, bytes, snapshot->text_count);
    struct source_text *text = *APPEND(snapshot->texts, snapshot->text_count) =
        xcalloc(1, sizeof *text);
    text_put(&text->bytes, bytes);
    examine(text, true);
    return text;
}

bool snapshot_is_stale(const struct snapshot *snapshot)
{
    JS_MEMBERS (path, snapshot->stamps)
        if (file_stamp(path.key) != js_uint_or(snapshot->stamps, path.key, 0))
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
    free(snapshot->texts);
    js_free(snapshot->index[false]);
    js_free(snapshot->index[true]);
    js_free(snapshot->stamps);
    js_free(snapshot->listings);
    js_free(snapshot->awaited_names);
    js_free(snapshot->inventions);
    list_free(&snapshot->awaited_patterns);
    free(snapshot->unsaved_location);
    free(snapshot);
}
