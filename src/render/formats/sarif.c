#include "render/formats/formats.h"

#include "render/build/applies_to.h"
#include "render/build/excerpt.h"
#include "render/build/merge.h"
#include "render/formats/sarif_rules.h"
#include "render/formats/uri.h"

#define BASE_ID "PWD"

struct writer {
    struct text *text;
    const js *builds;
    js *devices;
    /* From each path met so far to its artifactLocation. */
    js *artifacts;
    /* The first file of the program in hand, which stands in where no place is known. */
    const char *program;
};

static js *artifact_of(const struct writer *writer, const char *path)
{
    js *artifact = js_get(writer->artifacts, path);
    if (!artifact) {
        char *uri = uri_of_path(equal(path, "-") ? "<stdin>" : path);
        artifact = js_set(writer->artifacts, path, js_object());
        js_set_text(artifact, "uri", uri);
        if (!starts_with(uri, "file:"))
            js_set_text(artifact, "uriBaseId", BASE_ID);
        free(uri);
    }
    return js_share(artifact);
}

/* Compilers count bytes; SARIF counts characters. */
static uint64_t character_column(const js *place)
{
    const char *source = js_text_or(place, "source", "");
    const uint64_t bytes = js_uint_or(place, "column", 1);
    const uint64_t start = js_uint_or(place, "source_column", 1);
    uint64_t column = bytes - start + js_uint_or(place, "source_character", start);
    for (uint64_t i = 0; source[i] && i + start < bytes; i++)
        column -= ((unsigned char)source[i] & 0xC0) == 0x80;
    return column;
}

/* The characters of the word or sign at the place; 0 at the end of the line, or if unknown. */
static size_t token_length(const js *place)
{
    const char *token = source_from(place);
    return *token ? size_max(1, word_length(token)) : 0;
}

/* Without columns, a region is its whole line. */
static js *region_of(const js *place)
{
    const uint64_t line = js_uint_or(place, "line", 1);
    js *region = js_object();
    js_set_uint(region, "startLine", line);
    js_set_uint(region, "endLine", line);
    if (js_get(place, "column")) {
        js_set_uint(region, "startColumn", character_column(place));
        js_set_uint(region, "endColumn", character_column(place) + token_length(place));
    }
    return region;
}

static js *location_of(const struct writer *writer, const js *place)
{
    const char *file = js_text(place, "file");
    const bool in_file = is_file_name(file);
    js *location = js_object();
    js *physical = js_set(location, "physicalLocation", js_object());
    js_set(physical, "artifactLocation", artifact_of(writer, in_file ? file : writer->program));
    js_set(physical, "region", region_of(in_file ? place : NULL));
    return location;
}

/* In SARIF's plain text, {0} is a placeholder and [a](0) a link, which has no escape. */
static void set_message(js *object, const char *message)
{
    struct text text = {0};
    for (const char *at = message; *at; at++) {
        text_char(&text, *at);
        if (*at == '{' || *at == '}')
            text_char(&text, *at);
        else if (starts_with(at, "]("))
            text_char(&text, ' ');
    }
    js_set_text(js_set(object, "message", js_object()), "text", text_view(&text));
    text_free(&text);
}

static js *new_result(const struct writer *writer, enum sarif_rule rule, const js *place,
                      const char *message)
{
    js *result = sarif_result_of(rule);
    set_message(result, message);
    js_push(js_set(result, "locations", js_array()), location_of(writer, place));
    return result;
}

static js *properties_of(const struct writer *writer, const struct merged *merged)
{
    const js *builds = writer->builds;
    struct list ids = {0};
    merged_devices(builds, merged, writer->devices, &ids);
    js *properties = js_object();
    js_set(properties, "devices", js_from_list(&ids));
    js *programs = js_set(properties, "programs", js_array());
    for (size_t i = 0; i < merged->build_count; i += merged_program_length(builds, merged, i))
        js_push(programs, js_string(build_name(js_at(builds, merged->builds[i]))));
    list_free(&ids);
    return properties;
}

/* Viewers show no properties, so the message names the programs that the place does not tell. */
static char *message_of(const struct writer *writer, const struct merged *merged)
{
    const char *message = js_text_or(merged->item, "message", "");
    if (merged_program_count(writer->builds, merged) == 1 &&
        is_named_by_files(js_at(writer->builds, merged->builds[0])))
        return xstrdup(message);
    struct list names = {0};
    program_names(writer->builds, merged, NULL, &names);
    char *programs = list_join(&names, ", ");
    char *text = xformat("%s (in %s)", message, programs);
    free(programs);
    list_free(&names);
    return text;
}

/* Takes over the value. */
static void write_value(struct text *text, js *value)
{
    js_print(text, value, false);
    text_truncate(text, text->length - 1);
    js_free(value);
}

/* Takes over the result. As one tree, a flood of results would take gigabytes. */
static void write_result(const struct writer *writer, js *result)
{
    struct text *text = writer->text;
    text_put(text, text->data[text->length - 1] == '[' ? "\n" : ",\n");
    write_value(text, result);
}

static void write_merged(struct writer *writer, const struct merged *merged)
{
    const js *diagnostic = merged->item;
    const char *severity = js_text(diagnostic, "severity");
    const enum sarif_rule own_rule = sarif_rule_named(js_text(diagnostic, "code"));
    const enum sarif_rule rule = own_rule < RULE_COUNT ? own_rule : sarif_rule_named(severity);
    char *message = message_of(writer, merged);
    writer->program = build_file(js_at(writer->builds, merged->builds[0]));
    js *result = new_result(writer, rule < RULE_COUNT ? rule : RULE_ERROR, diagnostic, message);
    if (own_rule < RULE_COUNT)
        js_set_text(result, "level", severity);
    js *related = js_set(result, "relatedLocations", js_array());
    JS_EACH (note, js_get(diagnostic, "notes")) {
        js *location = js_push(related, location_of(writer, note));
        js_set_uint(location, "id", note_index);
        set_message(location, js_text_or(note, "message", ""));
    }
    js_set(result, "properties", properties_of(writer, merged));
    write_result(writer, result);
    free(message);
}

/* Adds what is no diagnostic in the shape of one, whose severity is the key of its rule. */
static void add_other(struct merger *all, const js *builds, size_t build, const char *rule,
                      const js *place, const char *message)
{
    js *item = js_object();
    js_set_text(item, "severity", rule);
    js_set_text(item, "message", message);
    js_set(item, "file", js_share(js_get(place, "file")));
    js_set(item, "line", js_share(js_get(place, "line")));
    merger_add_diagnostic(all, builds,
                          &(struct merged){.item = item, .builds = &build, .build_count = 1});
    js_free(item);
}

/* A failure without a diagnostic must not look like a clean result. */
static void describe_silent_failure(struct text *text, const struct report *report, const js *build)
{
    if (!has_failed(build) || count_severity(build, "error"))
        return;
    text_format(text, "the build failed on device %s: ", build_device(build));
    if (is_fault(build))
        describe_build_fault(text, report, build);
    else
        text_put(text, js_text_or(build, "error", js_text_or(build, "detail", "")));
}

/* A hint about a kernel starts with "kernel NAME". */
static const js *kernel_of_hint(const js *build, const char *message)
{
    if (!starts_with(message, "kernel "))
        return NULL;
    const char *start = message + strlen("kernel ");
    char *name = xstrndup(start, strcspn(start, " "));
    const js *kernel = js_find(js_get(build, "kernels"), "name", name);
    free(name);
    return kernel;
}

static void gather_others(struct merger *all, const struct report *report, size_t position)
{
    const js *builds = js_get(report->json, "builds");
    const js *build = js_at(builds, position);
    struct text text = {0};
    describe_omissions(&text, build);
    if (text.length)
        add_other(all, builds, position, "note", NULL, text.data);
    text_truncate(&text, 0);
    describe_silent_failure(&text, report, build);
    if (text.length)
        add_other(all, builds, position, "error", NULL, text.data);
    text_free(&text);
    JS_EACH (hint, js_get(build, "hints")) {
        const char *code = js_text(hint, "code");
        const char *message = js_text_or(hint, "message", "");
        if (sarif_rule_named(code) < RULE_COUNT && !is_said_by_diagnostic(build, hint))
            add_other(all, builds, position, code, kernel_of_hint(build, message), message);
    }
}

static struct merger gather_results(const struct report *report)
{
    const js *builds = js_get(report->json, "builds");
    struct merger all = {0};
    for (size_t first = 0, count = 0; first < js_count(builds); first += count) {
        count = builds_of_one_program(builds, first);
        struct merger own = diagnostics_merge(builds, first, count);
        for (size_t i = 0; i < own.count; i++)
            merger_add_diagnostic(&all, builds, &own.items[i]);
        merger_free(&own);
        for (size_t i = first; i < first + count; i++)
            gather_others(&all, report, i);
    }
    return all;
}

static void write_opening(struct text *text)
{
    char *base = uri_of_working_directory();
    text_put(text, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\n"
                   "\"version\":\"2.1.0\",\n\"runs\":[{\n"
                   "\"tool\":{\"driver\":{\"name\":\"clprobe\",\"version\":\"" PACKAGE_VERSION
                   "\",\n\"rules\":");
    write_value(text, sarif_rules());
    text_format(text,
                "}},\n\"originalUriBaseIds\":{\"" BASE_ID "\":{\"uri\":\"%s\"}},\n"
                "\"columnKind\":\"unicodeCodePoints\",\n\"results\":[",
                base);
    free(base);
}

void sarif_write(struct text *text, const struct report *report)
{
    const js *builds = js_get(report->json, "builds");
    struct writer writer = {.text = text,
                            .builds = builds,
                            .devices = devices_of_builds(builds, 0, js_count(builds)),
                            .artifacts = js_object()};
    write_opening(text);
    struct merger results = gather_results(report);
    for (size_t i = 0; i < results.count; i++)
        write_merged(&writer, &results.items[i]);
    merger_free(&results);
    JS_EACH (finding, js_get(report->json, "findings")) {
        writer.program = js_text(finding, "subject");
        if (stands_for_builds(finding))
            write_result(&writer,
                         new_result(&writer, RULE_ERROR, NULL, js_text(finding, "message")));
    }
    text_put(text, "\n]}]}\n");
    js_free(writer.artifacts);
    js_free(writer.devices);
}
