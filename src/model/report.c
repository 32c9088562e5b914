#include "model/report.h"

#include "base/path.h"
#include "model/build.h"
#include "model/finding.h"
#include "model/run.h"
#include "model/scanned.h"
#include "model/targets.h"
#include "model/trace.h"

static void *decoded(const struct codec *codec, const js *document)
{
    void *part = xcalloc(1, codec->size);
    codec_decode(codec, part, document);
    return part;
}

struct report *report_decode(js *document)
{
    struct report *report = xcalloc(1, sizeof *report);
    *report = (struct report){
        .json = document,
        .builds = decoded(&builds_codec, NULL),
        .runs = decoded(&runs_codec, document),
        .findings = decoded(&findings_codec, document),
        .scanned = decoded(&scanned_codec, NULL),
        .trace = decoded(&trace_summary_codec, NULL),
        .targets = decoded(&offline_targets_codec, NULL),
    };
    return report;
}

static void encode_part(js *document, const struct codec *codec, const void *part)
{
    AUTO_JS js *members = codec_encode(codec, part);
    JS_MEMBERS (member, members)
        if (!js_count(js_get(document, member.key)))
            js_set(document, member.key, js_share(member.value));
}

js *report_encode(const struct report *report)
{
    js *document = js_object();
    js_merge(document, report->json);
    encode_part(document, &builds_codec, report->builds);
    encode_part(document, &runs_codec, report->runs);
    encode_part(document, &findings_codec, report->findings);
    encode_part(document, &scanned_codec, report->scanned);
    encode_part(document, &trace_summary_codec, report->trace);
    encode_part(document, &offline_targets_codec, report->targets);
    return document;
}

static void free_part(const struct codec *codec, void *part)
{
    codec_release(codec, part);
    free(part);
}

void report_free(struct report *report)
{
    if (!report)
        return;
    free_part(&builds_codec, report->builds);
    free_part(&runs_codec, report->runs);
    free_part(&findings_codec, report->findings);
    free_part(&scanned_codec, report->scanned);
    free_part(&trace_summary_codec, report->trace);
    free_part(&offline_targets_codec, report->targets);
    js_free(report->json);
    free(report);
}

struct report *report_new(const char *command)
{
    static const char *const lists[] = {"drivers", "platforms", "builds", "runs", "findings"};
    js *document = js_object();
    js_set_text(document, "format", "clprobe");
    js_set_uint(document, "format_version", REPORT_FORMAT_VERSION);
    js_set_text(document, "program_version", PACKAGE_VERSION);
    js_set_text(document, "command", command);
    js *host = js_set(document, "host", js_object());
    js_set(host, "name", NULL);
    js_set(host, "loader", NULL);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        js_set(document, lists[i], js_array());
    return report_decode(document);
}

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
