/* BRIDGE: for callers that still hold JSON. */
#include "render/build/diagnostics.h"

static struct place place_in(const js *json)
{
    return (struct place){copy_string(js_text(json, "file")), js_uint_or(json, "line", 0),
                          js_uint_or(json, "column", 0), copy_string(js_text(json, "source")),
                          js_uint_or(json, "source_column", 1)};
}

static void read_diagnostic(struct diagnostics *list, const js *json)
{
    struct diagnostic *diagnostic = APPEND(list->items, list->count);
    diagnostic->place = place_in(json);
    codec_decode(&severity_codec, &diagnostic->severity, js_get(json, "severity"));
    codec_decode(&code_codec, &diagnostic->code, js_get(json, "code"));
    diagnostic->message = copy_string(js_text(json, "message"));
    diagnostic->flag = copy_string(js_text(json, "flag"));
    diagnostic->order = js_uint_or(json, "order", NO_ORDER);
    list->kept[diagnostic->severity]++;
    JS_EACH (note, js_get(json, "notes"))
        *APPEND(diagnostic->notes, diagnostic->note_count) =
            (struct note){place_in(note), copy_string(js_text(note, "message"))};
}

void render_diagnostics(const struct report *report, size_t first, size_t count,
                        const struct diagnostic_view *view)
{
    AUTO(builds_free) struct builds builds = {0};
    for (size_t i = first; i < first + count; i++) {
        const js *json = js_at(js_get(report->json, "builds"), i);
        struct build *build = APPEND(builds.items, builds.count);
        build->program = js_uint_or(json, "program", 0);
        build->name = copy_string(js_text(json, "name"));
        build->device = copy_string(js_text_or(json, "device", "?"));
        build->error = copy_string(js_text(json, "error"));
        codec_decode(&work_verdict_codec, &build->verdict, json);
        codec_decode(&list_codec, &build->files, js_get(json, "files"));
        codec_decode(&list_codec, &build->other_lines.kept, js_get(json, "other_lines"));
        text_put(&build->log, js_text_or(json, "log", ""));
        text_put(&build->output, js_text_or(json, "output", ""));
        JS_EACH (diagnostic, js_get(json, "diagnostics"))
            read_diagnostic(&build->diagnostics, diagnostic);
        JS_EACH (item, js_get(json, "hints")) {
            struct hint *hint = APPEND(build->hints, build->hint_count);
            codec_decode(&code_codec, &hint->code, js_get(item, "code"));
            hint->message = copy_string(js_text(item, "message"));
        }
    }
    render_build_diagnostics(report, &builds, view);
}
