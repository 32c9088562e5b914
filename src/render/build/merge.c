#include "render/build/merge.h"

#include "os/file.h"

#include <inttypes.h>

struct merged *merger_entry(struct merger *merger, const char *key, const js *item)
{
    if (!merger->positions)
        merger->positions = js_object();
    const size_t position = (size_t)js_uint_or(merger->positions, key, merger->count);
    if (position >= merger->count) {
        js_set_uint(merger->positions, key, position);
        *APPEND(merger->items, merger->count) =
            (struct merged){.item = js_share(item), .arrival = position};
    }
    return &merger->items[position];
}

void merged_add_build(struct merged *merged, size_t build)
{
    /* Programs come in order, so this passes only over the builds of one. */
    size_t at = merged->build_count;
    while (at && merged->builds[at - 1] > build)
        at--;
    if (at && merged->builds[at - 1] == build)
        return;
    *APPEND(merged->builds, merged->build_count) = build;
    memmove(&merged->builds[at + 1], &merged->builds[at],
            (merged->build_count - 1 - at) * sizeof *merged->builds);
    merged->builds[at] = build;
}

void merged_add_builds(struct merged *merged, const struct merged *other)
{
    for (size_t i = 0; i < other->build_count; i++)
        merged_add_build(merged, other->builds[i]);
}

size_t merged_program_length(const js *builds, const struct merged *merged, size_t first)
{
    const js *program = js_get(js_at(builds, merged->builds[first]), "program");
    size_t end = first + 1;
    while (end < merged->build_count &&
           js_equal(js_get(js_at(builds, merged->builds[end]), "program"), program))
        end++;
    return end - first;
}

size_t merged_program_count(const js *builds, const struct merged *merged)
{
    size_t count = 0;
    for (size_t i = 0; i < merged->build_count; i += merged_program_length(builds, merged, i))
        count++;
    return count;
}

void merged_devices(const js *builds, const struct merged *merged, const js *devices,
                    struct list *ids)
{
    bool *gave = xcalloc(js_count(devices), sizeof *gave);
    for (size_t i = 0; i < merged->build_count; i++)
        gave[js_uint_or(devices, build_device(js_at(builds, merged->builds[i])), 0)] = true;
    size_t position = 0;
    JS_MEMBERS (device, devices)
        if (gave[position++])
            list_add(ids, device.key);
    free(gave);
}

void merger_free(struct merger *merger)
{
    for (size_t i = 0; i < merger->count; i++) {
        js_free(merger->items[i].item);
        free(merger->items[i].builds);
    }
    free(merger->items);
    js_free(merger->positions);
    js_free(merger->resolved_paths);
    *merger = (struct merger){0};
}

static int compare_merged(const void *a, const void *b)
{
    static const char *const keys[] = {"order", "column"};
    const struct merged *first = a;
    const struct merged *second = b;
    const bool both_placed = js_has(first->item, "order") && js_has(second->item, "order");
    for (size_t i = 0; i < (both_placed ? COUNT_OF(keys) : 1); i++) {
        const uint64_t mine = js_uint_or(first->item, keys[i], UINT64_MAX);
        const uint64_t theirs = js_uint_or(second->item, keys[i], UINT64_MAX);
        if (mine != theirs)
            return mine < theirs ? -1 : 1;
    }
    return first->arrival < second->arrival ? -1 : 1;
}

/* Drivers that print their notes say more than PoCL, whose notes are reconstructed. */
static size_t detail_of(const js *diagnostic)
{
    size_t detail = 0;
    JS_EACH (note, js_get(diagnostic, "notes"))
        detail += 1 + contains(js_text(note, "message"), "'");
    return detail;
}

static struct merged *diagnostic_entry(struct merger *merger, const js *diagnostic,
                                       const char *file, const char *scope)
{
    char *key =
        xformat("%s\n%s\n%" PRIu64 ":%" PRIu64 "%s\n%s", scope, file,
                js_uint_or(diagnostic, "line", 0), js_uint_or(diagnostic, "column", 0),
                js_text_or(diagnostic, "severity", ""), js_text_or(diagnostic, "message", ""));
    struct merged *merged = merger_entry(merger, key, diagnostic);
    free(key);
    return merged;
}

struct merger diagnostics_merge(const js *builds, size_t first, size_t count)
{
    struct merger merger = {0};
    for (size_t i = first; i < first + count; i++) {
        JS_EACH (diagnostic, js_get(js_at(builds, i), "diagnostics")) {
            struct merged *merged =
                diagnostic_entry(&merger, diagnostic, js_text_or(diagnostic, "file", ""), "");
            if (detail_of(diagnostic) > detail_of(merged->item)) {
                js_free(merged->item);
                merged->item = js_share(diagnostic);
            }
            merged_add_build(merged, i);
        }
    }
    if (merger.count)
        qsort(merger.items, merger.count, sizeof *merger.items, compare_merged);
    return merger;
}

bool is_said_by_diagnostic(const js *build, const js *hint)
{
    return js_find(js_get(build, "diagnostics"), "code", js_text_or(hint, "code", "")) != NULL;
}

bool is_file_name(const char *name)
{
    return name && (equal(name, "<stdin>") || !(*name == '<' && ends_with(name, ">")));
}

/* Programs in different directories reach one header by different paths. */
static const char *resolved(struct merger *merger, const char *path)
{
    if (!merger->resolved_paths)
        merger->resolved_paths = js_object();
    if (!js_has(merger->resolved_paths, path)) {
        char *real = path_resolve(path);
        js_set_text(merger->resolved_paths, path, real);
        free(real);
    }
    return js_text_or(merger->resolved_paths, path, path);
}

struct merged *merger_add_diagnostic(struct merger *all, const js *builds, const struct merged *own)
{
    const char *file = js_text(own->item, "file");
    /* Without a place, the same words about another file are another problem. */
    struct merged *merged = is_file_name(file)
                                ? diagnostic_entry(all, own->item, resolved(all, file), "")
                                : diagnostic_entry(all, own->item, file ? file : "",
                                                   build_file(js_at(builds, own->builds[0])));
    merged_add_builds(merged, own);
    return merged;
}
