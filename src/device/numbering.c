#include "device/numbering.h"

#include "model/device.h"

struct rank {
    js *platform;
    /* Larger comes first: seen by the loader, GPUs, CPUs, devices. */
    size_t keys[4];
    size_t position;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct rank *first = a;
    const struct rank *second = b;
    for (size_t i = 0; i < COUNT_OF(first->keys); i++)
        if (first->keys[i] != second->keys[i])
            return first->keys[i] > second->keys[i] ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

static void count_kinds(struct rank *rank)
{
    JS_EACH (device, js_get(rank->platform, "devices")) {
        rank->keys[1] += device_is(device, "GPU");
        rank->keys[2] += device_is(device, "CPU");
        rank->keys[3]++;
    }
}

void number_platforms(struct report *report, struct driver *const *drivers, size_t driver_count,
                      bool sorted)
{
    struct rank *ranks = NULL;
    size_t count = 0;
    for (size_t i = 0; i < driver_count; i++) {
        JS_EACH (platform, drivers[i]->platforms) {
            js_set_uint(platform, "driver", i);
            struct rank rank = {platform, {js_flag(drivers[i]->entry, "visible")}, count};
            if (sorted)
                count_kinds(&rank);
            *APPEND(ranks, count) = rank;
        }
    }
    if (count)
        qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < count; i++) {
        js *platform = report_add(report->json, "platforms", js_share(ranks[i].platform));
        js_set(platform, "id", js_format("%zu", i));
        JS_EACH (device, js_get(platform, "devices"))
            js_set(device, "id", js_format("%zu:%zu", i, device_index));
    }
    free(ranks);
}

static js *renumbered(const struct driver *driver, const js *value)
{
    if (js_is_array(value)) {
        js *list = js_array();
        JS_EACH (item, value)
            js_push(list, renumbered(driver, item));
        return list;
    }
    const size_t platform = (size_t)js_uint_or(value, "platform", SIZE_MAX);
    const js *owner = js_get(value, "device") ? js_at(js_at(driver->devices, platform),
                                                      (size_t)js_uint_or(value, "device", SIZE_MAX))
                                              : js_at(driver->platforms, platform);
    return js_share(js_get(owner, "id"));
}

void number_handles(const struct driver *driver, const js *device)
{
    for (size_t i = 0; i < query_count; i++) {
        const js *value = property(device, queries[i].name);
        if (value && queries[i].type >= AS_PLATFORM)
            js_set(js_get(device, "properties"), queries[i].name, renumbered(driver, value));
    }
}
