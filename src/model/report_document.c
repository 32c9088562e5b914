/* Makes, encodes and frees a report. It alone knows all the parts. */
#include "model/report.h"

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
        .loader = xcalloc(1, sizeof *report->loader),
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
    free_part(&loader_codec, report->loader);
    js_free(report->checkpoint);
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

void report_checkpoint(struct report *report)
{
    report->checkpoint = js_object();
    js_extend(js_set(report->checkpoint, "findings", js_array()), js_get(report->json, "findings"));
    JS_EACH (driver, js_get(report->json, "drivers"))
        js_merge(report_add(report->checkpoint, "drivers", js_object()), driver);
}

void report_rewind(struct report *report)
{
    JS_EACH (fresh, js_get(report->checkpoint, "drivers"))
        js_merge(report_driver(report, fresh_index), fresh);
    js_extend(js_set(report->json, "findings", js_array()), js_get(report->checkpoint, "findings"));
    codec_release(&findings_codec, report->findings);
    codec_decode(&findings_codec, report->findings, report->json);
}
