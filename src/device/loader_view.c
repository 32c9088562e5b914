/*
 * Holds the drivers that workers have loaded directly against what the real loader lists, since
 * that is what programs get.
 */
#include "device/survey.h"

#include "model/device.h"

static bool have_same_devices(const js *a, const js *b)
{
    JS_EACH (device, platform_devices(a))
        if (!equal(name_of(device), name_of(js_at(platform_devices(b), device_index))))
            return false;
    return js_count(platform_devices(a)) == js_count(platform_devices(b));
}

static bool are_alike(const js *a, const js *b, bool in_devices)
{
    return equal(name_of(a), name_of(b)) &&
           (!in_devices ||
            (js_equal(property(a, "CL_PLATFORM_VERSION"), property(b, "CL_PLATFORM_VERSION")) &&
             have_same_devices(a, b)));
}

static bool is_placed(const js *platform, const js *order)
{
    return js_index_of(order, platform) < js_count(order);
}

/* Puts the platform in the place of its twin in the loader's order, if it has none there yet. */
static void find_twin(js *platform, struct survey *view, js *order, bool in_devices)
{
    if (is_placed(platform, order))
        return;
    JS_EACH (twin, view->platforms) {
        if (twin && are_alike(platform, twin, in_devices)) {
            js_put(order, twin_index, js_share(platform));
            js_put(view->devices, twin_index, js_array());
            js_put(view->platforms, twin_index, NULL);
            return;
        }
    }
}

static bool any_is_placed(const struct survey *survey, const js *order)
{
    JS_EACH (platform, survey->platforms)
        if (is_placed(platform, order))
            return true;
    return false;
}

js *match_loader_view(struct survey *view, struct survey *const *surveys, size_t count)
{
    js *order = js_array();
    JS_EACH (platform, view->platforms)
        js_push(order, js_share(platform));
    /* A driver may answer two processes differently, so in the end the name is enough. */
    for (int in_devices = 1; in_devices >= 0; in_devices--)
        EACH (survey, surveys, count)
            JS_EACH (platform, (*survey)->platforms)
                find_twin(platform, view, order, in_devices);
    EACH (survey, surveys, count)
        if (js_count((*survey)->platforms) && !driver_has_faulted(view->driver))
            (*survey)->driver->visible = answer_of(any_is_placed(*survey, order));
    return order;
}
