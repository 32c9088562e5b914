#include "model/report.h"

#include "base/path.h"

static const struct field loader_fields[] = {
    FIELD(struct loader, path, "path", ALWAYS),
    FIELD(struct loader, error, "error", ALWAYS),
    FIELD(struct loader, name, "name", ALWAYS),
    FIELD(struct loader, version, "version", ALWAYS),
    FIELD(struct loader, vendor, "vendor", ALWAYS),
    FIELD(struct loader, opencl_version, "opencl_version", ALWAYS),
    FIELD(struct loader, family, "family", ALWAYS),
    {0},
};
const struct codec loader_codec = STRUCT_CODEC(struct loader, loader_fields);

js *report_add(js *object, const char *list, js *item)
{
    if (!js_is_array(js_get(object, list)))
        js_set(object, list, js_array());
    return js_push(js_get(object, list), item);
}

js *platform_driver(const struct report *report, const js *platform)
{
    return js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(platform, "driver", SIZE_MAX));
}

struct devices report_devices(const struct report *report)
{
    struct devices devices = {0};
    JS_EACH (platform, js_get(report->json, "platforms"))
        JS_EACH (entry, js_get(platform, "devices"))
            *APPEND(devices.items, devices.count) =
                (struct device){entry, platform, platform_driver(report, platform)};
    return devices;
}

struct device report_device(const struct report *report, const char *id)
{
    JS_EACH (platform, js_get(report->json, "platforms")) {
        js *entry = js_find(js_get(platform, "devices"), "id", id);
        if (entry)
            return (struct device){entry, platform, platform_driver(report, platform)};
    }
    return (struct device){0};
}

js *property(const js *owner, const char *name)
{
    return js_get(js_get(owner, "properties"), name);
}

const char *property_text(const js *owner, const char *name)
{
    return js_as_text(property(owner, name));
}

uint64_t property_uint(const js *owner, const char *name, uint64_t fallback)
{
    return js_uint_or(js_get(owner, "properties"), name, fallback);
}

const char *id_of(const js *owner)
{
    return js_text_or(owner, "id", "?");
}

const char *name_of(const js *owner)
{
    return js_text_or(owner, "name", "(unnamed)");
}

const char *driver_label(const js *driver)
{
    return path_base(
        js_text_or(driver, "icd", js_text_or(driver, "library", "the OpenCL library")));
}

bool is_fault(const js *entry)
{
    return js_is(entry, "status", "crashed") || js_is(entry, "status", "timed_out") ||
           js_is(entry, "status", "exited");
}

void record_fault(js *driver, const char *status, const char *call, const char *detail)
{
    if (is_fault(driver))
        return;
    js_set_text(driver, "status", status);
    js_set_text(driver, "call", call);
    js_set_text(driver, "detail", detail);
}

void copy_fault(js *entry, const js *from)
{
    record_fault(entry, js_text(from, "status"), js_text(from, "call"), js_text(from, "detail"));
}

bool loader_works(const js *loader)
{
    return js_text(loader, "path") && !is_fault(loader);
}

enum exit_status status_of_all(const js *entries)
{
    enum exit_status status = STATUS_OK;
    JS_EACH (entry, entries)
        if (!js_is(entry, "status", "ok") && !js_is(entry, "status", "skipped"))
            status = status_worst(status, is_fault(entry) ? STATUS_DRIVER_FAULT : STATUS_FAILED);
    return status;
}

void describe_loader(struct text *text, const js *loader)
{
    text_put(text, js_text_or(loader, "family", js_text_or(loader, "name", "unknown")));
    if (js_text(loader, "version"))
        text_format(text, " %s", js_text(loader, "version"));
    text_format(text, " at %s", js_text_or(loader, "path", "?"));
}

void describe_fault(struct text *text, const js *entry)
{
    const char *detail = js_text_or(entry, "detail", "no detail");
    if (!js_text(entry, "call")) {
        text_format(text, "was %s", detail);
        return;
    }
    const char *verb = js_is(entry, "status", "timed_out") ? "hung"
                       : starts_with(detail, "exit")       ? "exited"
                                                           : "crashed";
    text_format(text, "%s in %s: %s", verb, js_text(entry, "call"), detail);
}

size_t report_driver_count(const struct report *report)
{
    return js_count(js_get(report->json, "drivers"));
}

driver_entry *report_driver(const struct report *report, size_t index)
{
    return js_at(js_get(report->json, "drivers"), index);
}

const struct loader *report_loader(const struct report *report)
{
    const js *json = js_get(js_get(report->json, "host"), "loader");
    if (json && !report->loader->was_tried) {
        codec_decode(&loader_codec, report->loader, json);
        report->loader->was_tried = true;
    }
    return report->loader;
}

void loader_describe(struct text *text, const struct loader *loader)
{
    AUTO_JS js *json = codec_encode(&loader_codec, loader);
    describe_loader(text, json);
}

const char *report_host_name(const struct report *report)
{
    return js_text(js_get(report->json, "host"), "name");
}

bool report_has_layers(const struct report *report)
{
    return js_count(js_get(js_get(report->json, "host"), "layers"));
}

bool report_is_partial(const struct report *report)
{
    return js_flag(report->json, "partial");
}

void report_set_partial(struct report *report, bool partial)
{
    js_set(report->json, "partial", js_bool(partial));
}

js *report_platforms(const struct report *report)
{
    return js_get(report->json, "platforms");
}

js *platform_devices(const js *platform)
{
    return js_get(platform, "devices");
}

js *owner_new(const char *id, const char *name)
{
    js *owner = js_object();
    js_set_text(owner, "id", id);
    js_set_text(owner, "name", name);
    js_set(owner, "properties", js_object());
    js_set(owner, "errors", js_object());
    return owner;
}

js *report_add_platform(struct report *report, js *platform)
{
    js_set(platform, "id", js_format("%zu", js_count(report_platforms(report))));
    js_set_uint(platform, "driver", report_driver_count(report));
    js_set(platform, "devices", js_array());
    static const char driver[] =
        "{\"icd\":null,\"library\":null,\"path\":null,\"source\":\"loader\",\"visible\":true,"
        "\"status\":\"ok\",\"call\":null,\"detail\":null,\"cause\":null,\"output\":\"\"}";
    report_add(report->json, "drivers", js_parse(driver, strlen(driver), &(struct text){0}));
    return js_push(report_platforms(report), platform);
}

js *platform_add_device(js *platform, js *device)
{
    js *devices = platform_devices(platform);
    js_set(device, "id", js_format("%s:%zu", id_of(platform), js_count(devices)));
    return js_push(devices, device);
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
