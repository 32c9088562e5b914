#include "model/report.h"

void report_set_command(struct report *report, const char *command)
{
    js_set_text(report->json, "command", command);
}

void report_forget_host_name(struct report *report)
{
    set_string(&report->host.name, NULL);
    js_set(js_get(report->json, "host"), "name", NULL);
}

bool report_is_partial(const struct report *report)
{
    return js_flag(report->json, "partial");
}

void report_set_partial(struct report *report, bool partial)
{
    js_set(report->json, "partial", js_bool(partial));
}

bool report_is_from_clinfo(const struct report *report)
{
    return js_has(report->json, "from_clinfo");
}

bool report_may_lack_devices(const struct report *report)
{
    return report_is_from_clinfo(report) &&
           !js_flag(js_get(report->json, "from_clinfo"), "all_devices");
}

void report_set_from_clinfo(struct report *report, bool has_all_devices)
{
    js_set(js_set(report->json, "from_clinfo", js_object()), "all_devices",
           js_bool(has_all_devices));
}

struct driver *report_driver(const struct report *report, size_t index)
{
    return index < report->drivers.count ? report->drivers.items[index] : NULL;
}

struct driver *platform_driver(const struct report *report, const js *platform)
{
    return report_driver(report, (size_t)js_uint_or(platform, "driver", SIZE_MAX));
}

struct devices report_devices(const struct report *report)
{
    struct devices devices = {0};
    JS_EACH (platform, report_platforms(report))
        JS_EACH (entry, platform_devices(platform))
            *APPEND(devices.items, devices.count) =
                (struct device){entry, platform, platform_driver(report, platform)};
    return devices;
}

struct device report_device(const struct report *report, const char *id)
{
    JS_EACH (platform, report_platforms(report)) {
        js *entry = js_find(platform_devices(platform), "id", id);
        if (entry)
            return (struct device){entry, platform, platform_driver(report, platform)};
    }
    return (struct device){0};
}

void devices_free(struct devices *devices)
{
    free(devices->items);
    *devices = (struct devices){0};
}

js *report_platforms(const struct report *report)
{
    return js_get(report->json, "platforms");
}

js *platform_devices(const js *platform)
{
    return js_get(platform, "devices");
}

void report_set_platforms(struct report *report, js *platforms)
{
    js_set(report->json, "platforms", platforms);
}

void platform_set_devices(js *platform, js *devices)
{
    js_set(platform, "devices", devices);
}

js *owner_new(const char *id, const char *name)
{
    js *owner = js_object();
    js_set_text(owner, "id", id);
    js_set_text(owner, "name", name);
    js_set(owner, "properties", js_object());
    forget_query_errors(owner);
    return owner;
}

static js *number_device(const js *platform, js *device, size_t position)
{
    js_set(device, "id", js_format("%s:%zu", id_of(platform), position));
    return device;
}

js *driver_add_platform(struct report *report, const struct driver *driver, js *platform)
{
    js_set(platform, "id", js_format("%zu", js_count(report_platforms(report))));
    js_set_uint(platform, "driver", driver->index);
    JS_EACH (device, platform_devices(platform))
        number_device(platform, device, device_index);
    return js_push(report_platforms(report), platform);
}

js *platform_add_device(js *platform, js *device)
{
    js *devices = platform_devices(platform);
    return js_push(devices, number_device(platform, device, js_count(devices)));
}

js *report_add_platform(struct report *report, js *platform)
{
    platform_set_devices(platform, js_array());
    struct driver *driver = driver_new(NULL, NULL, DRIVER_FROM_LOADER);
    return driver_add_platform(report, drivers_add(&report->drivers, driver), platform);
}

const char *id_of(const js *owner)
{
    return js_text_or(owner, "id", "?");
}

const char *name_of(const js *owner)
{
    return js_text_or(owner, "name", "(unnamed)");
}

bool name_contains(const js *owner, const char *part)
{
    return contains_nocase(js_text(owner, "name"), part);
}

js *property(const js *owner, const char *name)
{
    return js_get(owner_properties(owner), name);
}

const char *property_text(const js *owner, const char *name)
{
    return js_as_text(property(owner, name));
}

uint64_t property_uint(const js *owner, const char *name, uint64_t fallback)
{
    return js_uint_or(owner_properties(owner), name, fallback);
}

void set_property(js *owner, const char *name, js *value)
{
    js_set(owner_properties(owner), name, value);
    if (equal(name, "CL_DEVICE_NAME") || equal(name, "CL_PLATFORM_NAME"))
        js_set(owner, "name", js_share(value));
}

js *owner_properties(const js *owner)
{
    return js_get(owner, "properties");
}

js *query_errors(const js *owner)
{
    return js_get(owner, "errors");
}

bool query_has_failed(const js *owner, const char *name)
{
    return js_has(query_errors(owner), name);
}

const char *query_error(const js *owner, const char *name)
{
    return js_text(query_errors(owner), name);
}

void set_query_error(js *owner, const char *name, const char *reason)
{
    js_set_text(query_errors(owner), name, reason);
}

void forget_query_errors(js *owner)
{
    js_set(owner, "errors", js_object());
}
