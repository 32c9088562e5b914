/* Gives platforms and devices their ids. */
#include "device/survey.h"

#include "model/device.h"

/* A platform, with what decides its place among the others. */
struct rank {
    js *platform;
    const struct driver *driver;
    /* Larger comes first: seen by the loader, early in its list, GPUs, CPUs, devices. */
    size_t keys[5];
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

void number_platforms(struct report *report, struct survey *const *surveys, bool sorted,
                      const js *order)
{
    AUTO_FREE struct rank *ranks = NULL;
    size_t count = 0;
    EACH_DRIVER (driver, report) {
        JS_EACH (platform, surveys[driver->index]->platforms) {
            struct rank rank = {platform, driver, {driver_is_visible(driver)}, count};
            rank.keys[1] = js_count(order) - js_index_of(order, platform);
            JS_EACH (device, sorted ? platform_devices(platform) : NULL) {
                rank.keys[2] += device_is(device, "GPU");
                rank.keys[3] += device_is(device, "CPU");
                rank.keys[4]++;
            }
            if (platform)
                *APPEND(ranks, count) = rank;
        }
    }
    if (count)
        qsort(ranks, count, sizeof *ranks, compare_ranks);
    EACH (rank, ranks, count)
        driver_add_platform(report, rank->driver, js_share(rank->platform));
}

static js *renumbered(const struct survey *survey, const js *value, bool is_platform)
{
    if (js_is_array(value)) {
        js *list = js_array();
        JS_EACH (item, value)
            js_push(list, renumbered(survey, item, is_platform));
        return list;
    }
    if (!js_is_object(value))
        return js_share(value);
    struct device_address address = {0};
    codec_decode(&device_address_codec, &address, value);
    const js *owner = is_platform ? js_at(survey->platforms, address.platform)
                                  : js_at(js_at(survey->devices, address.platform), address.device);
    return owner ? js_string(id_of(owner)) : NULL;
}

void number_handles(const struct survey *survey, js *device)
{
    for (const struct query *query = queries; query < queries + query_count; query++) {
        const js *value = property(device, query->name);
        if (value && query->type >= AS_PLATFORM)
            set_property(device, query->name,
                         renumbered(survey, value, query->type == AS_PLATFORM));
    }
}
