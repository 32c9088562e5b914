#include "model/report.h"

#include "base/path.h"

js *report_add(js *object, const char *list, js *item)
{
    if (!js_is_array(js_get(object, list)))
        js_set(object, list, js_array());
    return js_push(js_get(object, list), item);
}

js *report_add_finding(struct report *report, const char *code, const char *severity,
                       const char *subject, const char *message)
{
    js *finding = report_add(report->json, "findings", js_object());
    js_set_text(finding, "code", code);
    js_set_text(finding, "severity", severity);
    js_set_text(finding, "subject", subject);
    js_set_text(finding, "message", message);
    js_set(finding, "evidence", NULL);
    js_set(finding, "fix", NULL);
    js_set(finding, "advice", NULL);
    return finding;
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
