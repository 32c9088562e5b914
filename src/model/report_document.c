/* Makes, encodes and frees a report. It alone knows all the parts. */
#include "model/report.h"

#include "model/build.h"
#include "model/finding.h"
#include "model/replay.h"
#include "model/scanned.h"
#include "model/targets.h"
#include "model/trace.h"

static const struct field machine_fields[] = {
    FIELD_AS(struct report, host, "host", &host_codec, ALWAYS),
    FIELD_INLINE(struct report, drivers, &drivers_codec),
    {0},
};
static const struct codec machine_codec = STRUCT_CODEC(struct report, machine_fields);

static void *decoded(const struct codec *codec, const js *document)
{
    void *part = xcalloc(1, codec->size);
    codec_decode(codec, part, document);
    return part;
}

struct report *report_decode(js *document)
{
    struct report *report = decoded(&machine_codec, document);
    report->json = document;
    report->saved_command = copy_string(js_text(document, "command"));
    report->runs = decoded(&runs_codec, document);
    report->findings = decoded(&findings_codec, document);
    /* No command reads these back, and the document keeps them for printing. */
    report->builds = decoded(&builds_codec, NULL);
    report->launches = decoded(&replayed_launches_codec, NULL);
    report->scanned = decoded(&scanned_codec, NULL);
    report->trace = decoded(&trace_summary_codec, NULL);
    report->targets = decoded(&offline_targets_codec, NULL);
    return report;
}

struct report *report_new(const char *command)
{
    /* The empty members only set the order of the keys. */
    static const char *const keys[] = {"host", "drivers", "platforms"};
    js *document = js_object();
    js_set_text(document, "format", "clprobe");
    js_set_uint(document, "format_version", REPORT_FORMAT_VERSION);
    js_set_text(document, "program_version", PACKAGE_VERSION);
    js_set_text(document, "command", command);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        js_set(document, keys[i], js_array());
    return report_decode(document);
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
    /* The selection is all that a command changes in the drivers of a saved report. */
    JS_EACH (saved, js_get(report->json, "drivers")) {
        const struct driver *driver = report_driver(report, saved_index);
        if (driver->selected != ANSWER_UNKNOWN && js_is_object(saved))
            js_set(saved, "selected", js_bool(driver_is_selected(driver)));
    }
    js *document = js_object();
    js_merge(document, report->json);
    encode_part(document, &machine_codec, report);
    encode_part(document, &builds_codec, report->builds);
    encode_part(document, &runs_codec, report->runs);
    encode_part(document, &replayed_launches_codec, report->launches);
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
    free_part(&replayed_launches_codec, report->launches);
    free_part(&findings_codec, report->findings);
    free_part(&scanned_codec, report->scanned);
    free_part(&trace_summary_codec, report->trace);
    free_part(&offline_targets_codec, report->targets);
    free(report->saved_command);
    js_free(report->json);
    free_part(&machine_codec, report);
}

void report_checkpoint(struct report *report)
{
    report->findings_at_checkpoint = report->findings->count;
    EACH_DRIVER (driver, report)
        verdict_copy(&driver->checkpoint, &driver->verdict);
}

void report_rewind(struct report *report)
{
    findings_truncate(report->findings, report->findings_at_checkpoint);
    EACH_DRIVER (driver, report)
        verdict_copy(&driver->verdict, &driver->checkpoint);
}
