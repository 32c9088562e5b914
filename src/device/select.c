#include "device/select.h"

#include "model/device.h"

bool selectors_name_driver(const struct list *selectors, const js *driver)
{
    for (size_t i = 0; i < selectors->count; i++) {
        const char *selector = selectors->items[i];
        const bool is_keyword =
            is_digit(*selector) || equal_nocase(selector, "gpu") || equal_nocase(selector, "cpu");
        if (equal_nocase(selector, "all") ||
            (!is_keyword && contains_nocase(driver_label(driver), selector)))
            return true;
    }
    return !selectors->count;
}

bool selector_matches(const char *selector, const struct device *device)
{
    static const char *const types[] = {"GPU", "CPU", "ACCELERATOR"};
    if (equal_nocase(selector, "all") || equal(selector, id_of(device->entry)) ||
        equal(selector, id_of(device->platform)))
        return true;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (equal_nocase(selector, types[i]))
            return device_is(device->entry, types[i]);
    /* "2" and "2:0" are ids even where they are absent; "4090" is part of a name. */
    const size_t digits = strspn(selector, "0123456789");
    if ((!selector[digits] && digits < 3) || (digits && selector[digits] == ':'))
        return false;
    return contains_nocase(js_text(device->entry, "name"), selector) ||
           contains_nocase(js_text(device->platform, "name"), selector) ||
           contains_nocase(driver_label(device->driver), selector);
}

bool selectors_want(const struct list *selectors, const struct device *device)
{
    for (size_t i = 0; i < selectors->count; i++)
        if (selector_matches(selectors->items[i], device))
            return true;
    return !selectors->count;
}

struct selection select_devices(const struct report *report, const struct list *selectors)
{
    struct selection selection = {.platforms = js_array()};
    JS_EACH (platform, js_get(report->json, "platforms")) {
        const size_t before = selection.devices.count;
        JS_EACH (entry, js_get(platform, "devices")) {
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
        for (size_t i = 0; i < selection->devices.count; i++)
            if (selection->devices.items[i].platform == platform)
                js_push(shown, js_share(selection->devices.items[i].entry));
        js_set(platform, "devices", shown);
    }
    js_set(report->json, "platforms", js_share(selection->platforms));
}

void selection_free(struct selection *selection)
{
    js_free(selection->platforms);
    free(selection->devices.items);
    *selection = (struct selection){0};
}

const char *default_device(const struct report *report)
{
    const struct devices devices = report_devices(report);
    const js *chosen = NULL;
    for (size_t i = 0; i < devices.count; i++)
        if (!chosen || (!device_is(chosen, "GPU") && device_is(devices.items[i].entry, "GPU")))
            chosen = devices.items[i].entry;
    free(devices.items);
    return chosen ? id_of(chosen) : NULL;
}
