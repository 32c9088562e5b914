#include "device/difference.h"

#include "model/report.h"
#include "opencl/decode.h"

/* Lists whose order means nothing become sorted lists of strings. */
static js *comparable(const struct query *query, const js *owner)
{
    const js *value = property(owner, query->name);
    /* A report without the packed number has it written as a cl_version. */
    if (query->type == AS_IP_VERSION && js_as_text(value) && !js_has(owner, "packed_ip_version"))
        return decode_ip_version(encode_version(js_as_text(value)));
    if (ends_with(query->name, "_EXTENSIONS_WITH_VERSION")) {
        js *sorted = js_array();
        js *versions = js_object();
        js_extend(sorted, value);
        js_sort_by_name(sorted);
        JS_EACH (entry, sorted)
            js_set_text(versions, name_of(entry), js_text(entry, "version"));
        js_free(sorted);
        return versions;
    }
    if (query->type != AS_WORDS && query->type != AS_NAME_VERSIONS &&
        query->type != AS_STRING_POINTERS)
        return js_share(value);
    struct list words = {0};
    list_split(&words, js_as_text(value), " ;");
    JS_EACH (item, value)
        list_add_owned(&words, js_as_text(item) ? xstrdup(js_as_text(item))
                                                : xformat("%s %s", name_of(item),
                                                          js_text_or(item, "version", "")));
    list_sort(&words, 0);
    js *list = js_from_list(&words);
    list_free(&words);
    return list;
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
        const char *error = js_text(js_get(owner, "errors"), query->name);
        if (property(owner, query->name))
            js_set(values, query->name, comparable(query, owner));
        else if (error)
            js_set(values, query->name, js_format("<error: %s>", error));
    }
    return values;
}

/* The name is the subject's key; the place finds it again if an upgrade has renamed it. */
static js *add_subject(js *subjects, js *counts, const char *kind, const char *within,
                       const char *title, js *values)
{
    char *key = xformat("%s %s/%s", kind, within, title);
    const uint64_t ordinal = js_uint_or(counts, key, 0);
    js_set_uint(counts, key, ordinal + 1);
    js *subject = js_push(subjects, js_object());
    js_set(subject, "name", js_format("%s#%04llu", key, (unsigned long long)ordinal));
    js_set_text(subject, "kind", kind);
    js_set(subject, "title",
           ordinal ? js_format("%s #%llu", title, (unsigned long long)ordinal + 1)
                   : js_string(title));
    js_set(subject, "values", values);
    free(key);
    return subject;
}

static js *pick(const js *object, const char *first, const char *second)
{
    js *values = js_object();
    js_set(values, first, js_share(js_get(object, first)));
    js_set(values, second, js_share(js_get(object, second)));
    return values;
}

js *outline_of(const struct report *report, struct comparison_scope scope)
{
    js *outline = js_object();
    js *counts = js_object();
    js_set(outline, "partial", js_bool(js_flag(report->json, "partial")));
    js *subjects = js_set(outline, "subjects", js_array());
    add_subject(subjects, counts, "loader", "", "ICD loader",
                pick(js_get(js_get(report->json, "host"), "loader"), "name", "version"));
    JS_EACH (driver, js_get(report->json, "drivers"))
        add_subject(subjects, counts, "driver", "", driver_label(driver),
                    pick(driver, "status", "visible"));

    /* Two platforms of one name are told apart by their drivers' names, not by loading order. */
    js *platforms = js_array();
    JS_EACH (platform, js_get(report->json, "platforms")) {
        js *keyed = js_push(platforms, js_object());
        js_set(
            keyed, "name",
            js_format("%s %s", driver_label(platform_driver(report, platform)), id_of(platform)));
        js_set(keyed, "platform", js_share(platform));
    }
    js_sort_by_name(platforms);
    JS_EACH (keyed, platforms) {
        const js *platform = js_get(keyed, "platform");
        const char *within = name_of(add_subject(subjects, counts, "platform", "",
                                                 name_of(platform), values_of(platform, scope)));
        JS_EACH (device, js_get(platform, "devices"))
            js_set(add_subject(subjects, counts, "device", within, name_of(device),
                               values_of(device, scope)),
                   "place", js_format("%s %zu", within, device_index));
    }
    js_sort_by_name(subjects);
    js_free(platforms);
    js_free(counts);
    return outline;
}

static js *add_difference(js *differences, const char *change, const js *subject,
                          const char *property_name)
{
    js *difference = js_push(differences, js_object());
    js_set_text(difference, "change", change);
    js_set_text(difference, "kind", js_text(subject, "kind"));
    js_set_text(difference, "subject", js_text(subject, "title"));
    js_set_text(difference, "property", property_name);
    return difference;
}

static js *only_in(const js *list, const js *other)
{
    js *result = js_array();
    JS_EACH (item, list)
        if (!js_has_string(other, js_as_text(item)))
            js_push(result, js_share(item));
    return result;
}

static void compare_value(js *differences, const js *subject, const char *name, const js *before,
                          const js *after)
{
    if (js_equal(before, after))
        return;
    /* Extensions that came or went are reported from the list of names. */
    if (ends_with(name, "_EXTENSIONS_WITH_VERSION") && js_is_object(before) &&
        js_is_object(after)) {
        JS_MEMBERS (extension, before)
            if (js_has(after, extension.key))
                compare_value(differences, subject, extension.key, extension.value,
                              js_get(after, extension.key));
        return;
    }
    js *difference = add_difference(differences, "changed", subject, name);
    js_set(difference, "before", js_share(before));
    js_set(difference, "after", js_share(after));
    if (js_is_array(before) && js_is_array(after) &&
        (js_as_text(js_at(before, 0)) || js_as_text(js_at(after, 0)))) {
        js_set(difference, "gained", only_in(after, before));
        js_set(difference, "lost", only_in(before, after));
    }
}

static void compare_subject(js *differences, const js *before, const js *after, bool partial)
{
    const js *old_values = js_get(before, "values");
    const js *new_values = js_get(after, "values");
    JS_MEMBERS (old, old_values)
        if (!partial || js_has(new_values, old.key))
            compare_value(differences, after, old.key, old.value, js_get(new_values, old.key));
    JS_MEMBERS (added, new_values)
        if (!partial && !js_has(old_values, added.key))
            compare_value(differences, after, added.key, NULL, added.value);
}

/* An upgrade can rename a device. It is the same one if it keeps its place and its hardware. */
static const js *counterpart(const js *subject, const js *own_list, const js *other_list)
{
    static const char *const hardware[] = {"CL_DEVICE_TYPE", "CL_DEVICE_MAX_COMPUTE_UNITS",
                                           "CL_DEVICE_VENDOR"};
    const js *named = js_find(other_list, "name", name_of(subject));
    const js *placed = js_find(other_list, "place", js_text(subject, "place"));
    if (named || !placed || js_find(own_list, "name", name_of(placed)))
        return named;
    for (size_t i = 0; i < COUNT_OF(hardware); i++)
        if (!js_equal(js_get(js_get(subject, "values"), hardware[i]),
                      js_get(js_get(placed, "values"), hardware[i])))
            return NULL;
    return placed;
}

js *outline_differences(const js *before, const js *after)
{
    const js *old_subjects = js_get(before, "subjects");
    const js *new_subjects = js_get(after, "subjects");
    js *differences = js_array();
    JS_EACH (subject, old_subjects) {
        const js *match = counterpart(subject, old_subjects, new_subjects);
        if (match)
            compare_subject(differences, subject, match,
                            js_flag(before, "partial") || js_flag(after, "partial"));
        else
            add_difference(differences, "lost", subject, NULL);
    }
    JS_EACH (subject, new_subjects)
        if (!counterpart(subject, new_subjects, old_subjects))
            add_difference(differences, "gained", subject, NULL);
    return differences;
}
