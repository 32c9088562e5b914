#include "device/difference.h"

#include "clinfo/clinfo.h"

/* The loader, a driver, a platform or a device, with the values to compare. */
struct machine_part {
    enum part_kind kind;
    char *key;
    char *title;
    /* For a device: its position, which finds it again if an upgrade has renamed it. */
    char *place;
    js *values;
};

static const struct field part_fields[] = {
    FIELD(struct machine_part, key, "key", ALWAYS),
    FIELD(struct machine_part, title, "title", ALWAYS),
    FIELD(struct machine_part, place, "place", ALWAYS),
    FIELD(struct machine_part, values, "values", ALWAYS),
    {0},
};
static const struct codec part_codec = STRUCT_CODEC(struct machine_part, part_fields);

static const struct field parts_fields[] = {
    FIELD(struct machine_parts, is_partial, "partial", ALWAYS),
    FIELD(struct machine_parts, is_from_clinfo, "is_from_clinfo", ALWAYS),
    FIELD(struct machine_parts, may_lack_devices, "may_lack_devices", ALWAYS),
    FIELD_ARRAY(struct machine_parts, items, count, "parts", &part_codec, ALWAYS),
    {0},
};
static const struct codec parts_codec = STRUCT_CODEC(struct machine_parts, parts_fields);

/* Drivers pad their strings, and a paste loses that. */
static char *without_padding(const char *string)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, string, " \t");
    return list_join(&words, " ");
}

static bool differ_only_in_padding(const js *a, const js *b)
{
    AUTO_FREE char *first = without_padding(js_as_text(a));
    AUTO_FREE char *second = without_padding(js_as_text(b));
    return js_as_text(a) && js_as_text(b) && equal(first, second);
}

/* Lists whose order means nothing become sorted lists of strings. */
static js *comparable(const struct query *query, const js *owner)
{
    const js *value = property(owner, query->name);
    if (ends_with(query->name, "_EXTENSIONS_WITH_VERSION")) {
        AUTO_JS js *sorted = js_array();
        js *versions = js_object();
        js_extend(sorted, value);
        js_sort_by_name(sorted);
        JS_EACH (entry, sorted)
            js_set_text(versions, name_of(entry), js_text(entry, "version"));
        return versions;
    }
    if (query->type != AS_WORDS && query->type != AS_NAME_VERSIONS &&
        query->type != AS_STRING_POINTERS)
        return js_share(value);
    AUTO(list_free) struct list words = {0};
    list_split(&words, js_as_text(value), " ;");
    JS_EACH (item, value)
        list_add_owned(&words, js_as_text(item) ? xstrdup(js_as_text(item))
                                                : xformat("%s %s", name_of(item),
                                                          js_text_or(item, "version", "")));
    list_sort(&words, 0);
    return js_from_list(&words);
}

static js *values_of(const js *owner, struct comparison_scope scope)
{
    js *values = js_object();
    for (size_t i = 0; i < query_count; i++) {
        const struct query *query = &queries[i];
        /* Handles are ids, which change with the order in which drivers load. */
        if (query->type >= AS_PLATFORM || (query->drifts && !scope.drifting) ||
            (query->identifies && !scope.identifying))
            continue;
        const char *error = query_error(owner, query->name);
        if (property(owner, query->name))
            js_set(values, query->name, comparable(query, owner));
        else if (error)
            js_set(values, query->name, js_format("<error: %s>", error));
    }
    return values;
}

/* `counts` numbers the parts that have the same name. Returns the part's key. */
static const char *add_part(struct machine_parts *parts, struct map *counts, enum part_kind kind,
                            const char *within, const char *title, js *values)
{
    AUTO_FREE char *bare_title = without_padding(title);
    AUTO_FREE char *name = xformat("%s %s/%s", part_kind_name(kind), within, bare_title);
    const unsigned long long ordinal = map_put(counts, name)->number++;
    struct machine_part *part = APPEND(parts->items, parts->count);
    *part = (struct machine_part){.kind = kind,
                                  .key = xformat("%s#%04llu", name, ordinal),
                                  .title = ordinal ? xformat("%s #%llu", title, ordinal + 1)
                                                   : xstrdup(title),
                                  .values = values};
    return part->key;
}

static js *loader_values(const struct loader *loader)
{
    js *values = js_object();
    js_set_text(values, "name", loader->name);
    js_set_text(values, "version", loader->version);
    return values;
}

static js *driver_values(const struct driver *driver)
{
    js *values = js_object();
    js_set_text(values, "status", outcome_name(driver_outcome(driver)));
    js_set(values, "visible", js_bool(driver_is_visible(driver)));
    return values;
}

static int compare_parts(const void *a, const void *b)
{
    return strcmp(((const struct machine_part *)a)->key, ((const struct machine_part *)b)->key);
}

struct machine_parts machine_parts_of(const struct report *report, struct comparison_scope scope)
{
    const bool from_clinfo = report_is_from_clinfo(report);
    struct machine_parts parts = {from_clinfo || report_is_partial(report), from_clinfo,
                                  report_may_lack_devices(report)};
    AUTO(map_free) struct map counts = {0};
    add_part(&parts, &counts, PART_LOADER, "", "ICD loader",
             from_clinfo && !report->host.loader.version ? js_object()
                                                         : loader_values(&report->host.loader));
    for (size_t i = 0; !from_clinfo && i < report->drivers.count; i++)
        add_part(&parts, &counts, PART_DRIVER, "", driver_label(report_driver(report, i)),
                 driver_values(report_driver(report, i)));

    /* Two platforms of one name are told apart by their drivers' names, not by loading order. */
    AUTO(list_free) struct list order = {0};
    AUTO(map_free) struct map platforms = {0};
    JS_EACH (platform, report_platforms(report)) {
        list_add_owned(&order, xformat("%s %s %zu", driver_label(platform_driver(report, platform)),
                                       id_of(platform), platform_index));
        map_put(&platforms, order.items[platform_index])->pointer = platform;
    }
    list_sort(&order, 0);
    for (size_t i = 0; i < order.count; i++) {
        const js *platform = map_pointer(&platforms, order.items[i]);
        const char *within = add_part(&parts, &counts, PART_PLATFORM, "", name_of(platform),
                                      values_of(platform, scope));
        JS_EACH (device, platform_devices(platform)) {
            add_part(&parts, &counts, PART_DEVICE, within, name_of(device),
                     values_of(device, scope));
            parts.items[parts.count - 1].place = xformat("%s %zu", within, device_index);
        }
    }
    qsort(parts.items, parts.count, sizeof *parts.items, compare_parts);
    return parts;
}

char *machine_parts_key(const struct machine_parts *parts)
{
    AUTO_JS js *json = codec_encode(&parts_codec, parts);
    return xstrdup(js_serialise(json, NULL));
}

void machine_parts_free(struct machine_parts *parts)
{
    codec_release(&parts_codec, parts);
}

static struct change *add_change(struct report_group *group, enum change_kind kind,
                                 const struct machine_part *part)
{
    struct change *change = APPEND(group->changes, group->change_count);
    *change = (struct change){kind, part->kind, xstrdup(part->title)};
    return change;
}

static struct list names_only_in(const js *list, const js *other)
{
    struct list names = {0};
    JS_EACH (item, list)
        if (!js_has_string(other, js_as_text(item)))
            list_add(&names, string_or(js_as_text(item), "?"));
    return names;
}

static void compare_value(struct report_group *group, const struct machine_part *part,
                          const char *name, const js *before, const js *after)
{
    if (js_equal(before, after) || differ_only_in_padding(before, after))
        return;
    /* Extensions that came or went are reported from the list of names. */
    if (ends_with(name, "_EXTENSIONS_WITH_VERSION") && js_is_object(before) &&
        js_is_object(after)) {
        JS_MEMBERS (extension, before)
            if (js_has(after, extension.key))
                compare_value(group, part, extension.key, extension.value,
                              js_get(after, extension.key));
        return;
    }
    struct change *change = add_change(group, CHANGE_OF_VALUE, part);
    change->has_values = true;
    change->property = xstrdup(name);
    change->before = js_share(before);
    change->after = js_share(after);
    change->has_names = js_is_array(before) && js_is_array(after) &&
                        (js_as_text(js_at(before, 0)) || js_as_text(js_at(after, 0)));
    if (change->has_names) {
        change->gained = names_only_in(after, before);
        change->lost = names_only_in(before, after);
    }
}

/* clinfo has no name for some bits. */
static bool look_alike_in_clinfo(const char *name, const js *before, const js *after)
{
    const struct query *query = query_named(name);
    if (!query || query->type != AS_BITS)
        return false;
    AUTO_JS js *first = clinfo_names(query, before);
    AUTO_JS js *second = clinfo_names(query, after);
    return js_equal(first, second);
}

static void compare_part(struct report_group *group, const struct machine_part *before,
                         const struct machine_part *after, bool partial, bool from_clinfo)
{
    JS_MEMBERS (old, before->values) {
        const js *value = js_get(after->values, old.key);
        /* A query can fail by the way in which clinfo asks it, as on NVIDIA for an empty list. */
        const bool has_failed = starts_with(js_as_text(old.value), "<error") ||
                                starts_with(js_as_text(value), "<error");
        if (from_clinfo && (has_failed || look_alike_in_clinfo(old.key, old.value, value)))
            continue;
        if (!partial || js_has(after->values, old.key))
            compare_value(group, after, old.key, old.value, value);
    }
    JS_MEMBERS (added, after->values)
        if (!partial && !js_has(before->values, added.key))
            compare_value(group, after, added.key, NULL, added.value);
}

static const struct machine_part *namesake(const struct machine_part *part,
                                           const struct machine_parts *others)
{
    return bsearch(part, others->items, others->count, sizeof *others->items, compare_parts);
}

static bool has_same_hardware(const struct machine_part *a, const struct machine_part *b)
{
    static const char *const names[] = {"CL_DEVICE_TYPE", "CL_DEVICE_MAX_COMPUTE_UNITS",
                                        "CL_DEVICE_VENDOR"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!js_equal(js_get(a->values, names[i]), js_get(b->values, names[i])))
            return false;
    return true;
}

/* An upgrade can rename a device. It is the same one if it keeps its place and its hardware. */
static const struct machine_part *counterpart(const struct machine_part *part,
                                              const struct machine_parts *own,
                                              const struct machine_parts *others)
{
    const struct machine_part *named = namesake(part, others);
    if (named)
        return named;
    EACH (other, others->items, others->count)
        if (equal(other->place, part->place) && !namesake(other, own) &&
            has_same_hardware(part, other))
            return other;
    return NULL;
}

static bool would_show(const struct machine_parts *parts, enum part_kind kind)
{
    return kind == PART_DRIVER ? !parts->is_from_clinfo : !parts->may_lack_devices;
}

void machine_parts_compare(const struct machine_parts *before, const struct machine_parts *after,
                           struct report_group *group)
{
    EACH (part, before->items, before->count) {
        const struct machine_part *match = counterpart(part, before, after);
        if (match)
            compare_part(group, part, match, before->is_partial || after->is_partial,
                         before->is_from_clinfo || after->is_from_clinfo);
        else if (would_show(after, part->kind))
            add_change(group, CHANGE_LOST, part);
    }
    EACH (part, after->items, after->count)
        if (would_show(before, part->kind) && !counterpart(part, after, before))
            add_change(group, CHANGE_GAINED, part);
}
