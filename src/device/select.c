#include "device/select.h"

#include "model/device.h"

/* The type of device that the selector names, as device_is takes it; or NULL. */
static const char *type_named(const char *selector)
{
    static const char *const types[] = {"GPU", "CPU", "ACCELERATOR"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (equal_nocase(selector, types[i]))
            return types[i];
    return NULL;
}

bool selectors_name_driver(const struct list *selectors, const struct driver *driver)
{
    EACH (selector, selectors->items, selectors->count)
        if (equal_nocase(*selector, "all") || (!is_digit(**selector) && !type_named(*selector) &&
                                               contains_nocase(driver_label(driver), *selector)))
            return true;
    return !selectors->count;
}

bool selector_matches(const char *selector, const struct device *device)
{
    if (equal_nocase(selector, "all") || equal(selector, id_of(device->entry)) ||
        equal(selector, id_of(device->platform)))
        return true;
    if (type_named(selector))
        return device_is(device->entry, type_named(selector));
    /* "2" and "2:0" are ids even where they are absent; "4090" is part of a name. */
    const size_t digits = strspn(selector, "0123456789");
    if ((!selector[digits] && digits < 3) || (digits && selector[digits] == ':'))
        return false;
    return name_contains(device->entry, selector) || name_contains(device->platform, selector) ||
           contains_nocase(driver_label(device->driver), selector);
}

static bool selectors_want(const struct list *selectors, const struct device *device)
{
    for (size_t i = 0; i < selectors->count; i++)
        if (selector_matches(selectors->items[i], device))
            return true;
    return !selectors->count;
}

struct selection select_devices(const struct report *report, const struct list *selectors)
{
    struct selection selection = {.platforms = js_array()};
    JS_EACH (platform, report_platforms(report)) {
        const size_t before = selection.devices.count;
        JS_EACH (entry, platform_devices(platform)) {
            const struct device device = {entry, platform, platform_driver(report, platform)};
            if (selectors_want(selectors, &device))
                *APPEND(selection.devices.items, selection.devices.count) = device;
        }
        if (selection.devices.count > before || !selectors->count)
            js_push(selection.platforms, js_share(platform));
    }
    return selection;
}

struct selection select_all(const struct report *report)
{
    return select_devices(report, &(struct list){0});
}

void selection_show_only(const struct selection *selection, struct report *report)
{
    JS_EACH (platform, selection->platforms) {
        js *shown = js_array();
        EACH (device, selection->devices.items, selection->devices.count)
            if (device->platform == platform)
                js_push(shown, js_share(device->entry));
        platform_set_devices(platform, shown);
    }
    report_set_platforms(report, js_share(selection->platforms));
}

void selection_free(struct selection *selection)
{
    js_free(selection->platforms);
    devices_free(&selection->devices);
    *selection = (struct selection){0};
}

const char *default_device(const struct report *report)
{
    AUTO(devices_free) struct devices devices = report_devices(report);
    EACH (device, devices.items, devices.count)
        if (device_is(device->entry, "GPU"))
            return id_of(device->entry);
    return devices.count ? id_of(devices.items->entry) : NULL;
}
