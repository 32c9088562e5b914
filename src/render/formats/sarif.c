#include "model/finding.h"
#include "render/build/remarks.h"
#include "render/formats/formats.h"
#include "render/formats/sarif_parts.h"

#define BASE_ID "PWD"

/* A SARIF document in the making. */
struct writer {
    struct text *text;
    struct map devices;
    /* From each path met so far to its URI. */
    struct map uris;
    /* The first file of the program in hand, which stands in where no place is known. */
    const char *program;
};

static js *artifact_of(struct writer *writer, const char *path)
{
    struct map_entry *uri = map_put(&writer->uris, path);
    if (!uri->text)
        uri->text = uri_of_path(equal(path, "-") ? "<stdin>" : path);
    js *artifact = js_object();
    js_set_text(artifact, "uri", uri->text);
    if (!starts_with(uri->text, "file:"))
        js_set_text(artifact, "uriBaseId", BASE_ID);
    return artifact;
}

/* The characters of UTF-8 that so many bytes make. Bytes beyond the text's end count too. */
static size_t count_characters(const char *text, size_t bytes)
{
    size_t count = bytes;
    for (size_t i = 0; i < bytes && text[i]; i++)
        count -= ((unsigned char)text[i] & 0xC0) == 0x80;
    return count;
}

/* The word or sign at the place, or its whole line if no column is known. */
static js *region_of(const struct place *place)
{
    js *region = js_object();
    js_set_uint(region, "startLine", size_max(place->line, 1));
    js_set_uint(region, "endLine", size_max(place->line, 1));
    if (!place->column)
        return region;
    /* Compilers count bytes; SARIF counts characters. */
    const size_t before = place->column - size_max(place->source_column, 1);
    const size_t start = size_max(place->source_character, 1) +
                         count_characters(string_or(place->source, ""), before);
    const char *token = source_from(place);
    js_set_uint(region, "startColumn", start);
    js_set_uint(region, "endColumn",
                start + size_max(*token != '\0', count_characters(token, word_length(token))));
    return region;
}

static js *location_of(struct writer *writer, const struct place *place)
{
    const bool in_file = is_file_name(place->file);
    js *location = js_object();
    js *physical = js_set(location, "physicalLocation", js_object());
    js_set(physical, "artifactLocation",
           artifact_of(writer, in_file ? place->file : writer->program));
    js_set(physical, "region", region_of(in_file ? place : &(struct place){0}));
    return location;
}

/* In SARIF's plain text, {0} is a placeholder and [a](0) a link, which has no escape. */
static void set_message(js *object, const char *message)
{
    AUTO(text_free) struct text text = {0};
    for (const char *at = message; *at; at++) {
        text_char(&text, *at);
        if (*at == '{' || *at == '}')
            text_char(&text, *at);
        else if (starts_with(at, "]("))
            text_char(&text, ' ');
    }
    js_set_text(js_set(object, "message", js_object()), "text", text_view(&text));
}

static js *new_result(struct writer *writer, const struct diagnostic *diagnostic,
                      const char *message)
{
    js *result = sarif_result_of(diagnostic->severity, diagnostic->code);
    set_message(result, message);
    js_push(js_set(result, "locations", js_array()), location_of(writer, &diagnostic->place));
    return result;
}

static js *properties_of(const struct writer *writer, const struct build_set *builds)
{
    AUTO(list_free) struct list ids = device_ids(builds, &writer->devices, false);
    js *properties = js_object();
    js_set(properties, "devices", js_from_list(&ids));
    js *programs = js_set(properties, "programs", js_array());
    for (size_t i = 0; i < builds->count; i++)
        if (starts_program(builds, i))
            js_push(programs, js_string(build_name(builds->items[i])));
    return properties;
}

/* Viewers show no properties, so the message names the programs that the place does not tell. */
static char *message_of(const struct remark *remark)
{
    if (count_programs(&remark->builds) == 1 && is_named_by_files(remark->builds.items[0]))
        return xstrdup(remark->diagnostic.message);
    AUTO(list_free) struct list names = program_names(&remark->builds, NULL);
    AUTO_FREE char *programs = list_join(&names, ", ");
    return xformat("%s (in %s)", remark->diagnostic.message, programs);
}

/* Takes over the value. */
static void write_value(struct text *text, js *value)
{
    js_print(text, value, false);
    text_truncate(text, text->length - 1);
    js_free(value);
}

/* Takes over the result. As one tree, a flood of results would take gigabytes. */
static void write_result(struct text *text, js *result)
{
    text_put(text, text->data[text->length - 1] == '[' ? "\n" : ",\n");
    write_value(text, result);
}

static void write_remark(struct writer *writer, const struct remark *remark)
{
    const struct diagnostic *diagnostic = &remark->diagnostic;
    AUTO_FREE char *message = message_of(remark);
    writer->program = build_file(remark->builds.items[0]);
    js *result = new_result(writer, diagnostic, message);
    js *related = js_set(result, "relatedLocations", js_array());
    for (size_t i = 0; i < diagnostic->note_count; i++) {
        js *location = js_push(related, location_of(writer, &diagnostic->notes[i].place));
        js_set_uint(location, "id", i);
        set_message(location, diagnostic->notes[i].message);
    }
    js_set(result, "properties", properties_of(writer, &remark->builds));
    write_result(writer->text, result);
}

/* A failure without a diagnostic must not look like a clean result. */
static void describe_silent_failure(struct text *text, const struct report *report,
                                    const struct build *build)
{
    if (!outcome_is_failure(build->verdict.outcome) || build->diagnostics.kept[SEVERITY_ERROR])
        return;
    text_format(text, "the build failed on device %s: ", build->device);
    if (outcome_is_fault(build->verdict.outcome))
        describe_build_fault(text, report, build);
    else
        text_put(text, string_or(build->error, string_or(build->verdict.detail, "")));
}

/* A hint about a kernel starts with "kernel NAME", and stands at that kernel. */
static struct place place_of_hint(const struct build *build, const char *message)
{
    const char *start = starts_with(message, "kernel ") ? message + strlen("kernel ") : "";
    AUTO_FREE char *name = xstrndup(start, strcspn(start, " "));
    const struct kernel *kernel = kernels_find(&build->kernels, name);
    return kernel ? (struct place){kernel->file, kernel->line} : (struct place){0};
}

/* Lists the results of a build that are no diagnostics. */
static void list_others(struct remarks *remarks, const struct report *report,
                        const struct build *build)
{
    AUTO(text_free) struct text omissions = {0};
    AUTO(text_free) struct text failure = {0};
    describe_omissions(&omissions, build);
    describe_silent_failure(&failure, report, build);
    remarks_say(remarks, REMARK_ON_DEVICE, build, SEVERITY_NOTE, text_view(&omissions));
    remarks_say(remarks, REMARK_ON_DEVICE, build, SEVERITY_ERROR, text_view(&failure));
    EACH (hint, build->hints, build->hint_count) {
        if (!code_rule(hint->code) || is_said_by_diagnostic(build, hint))
            continue;
        const struct diagnostic model = {place_of_hint(build, hint->message), SEVERITY_WARNING,
                                         .code = hint->code};
        remarks_list(remarks, remarks_add(remarks, REMARK_ON_DEVICE, build, model, hint->message));
    }
}

static void write_builds(struct writer *writer, const struct report *report)
{
    AUTO(remarks_free) struct remarks remarks = {0};
    EACH_PROGRAM (program, report->builds) {
        const struct mentions mentions = remarks_add_program(&remarks, program);
        EACH (mention, mentions.items, mentions.count)
            remarks_list(&remarks, mention->remark);
        free(mentions.items);
        EACH (build, program.items, program.count)
            list_others(&remarks, report, build);
    }
    EACH (remark, remarks.listed, remarks.count)
        write_remark(writer, *remark);
}

static void write_opening(struct text *text)
{
    AUTO_FREE char *base = uri_of_working_directory();
    text_put(text, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\n"
                   "\"version\":\"2.1.0\",\n\"runs\":[{\n"
                   "\"tool\":{\"driver\":{\"name\":\"clprobe\",\"version\":\"" PACKAGE_VERSION
                   "\",\n\"rules\":");
    write_value(text, sarif_rules());
    text_format(text,
                "}},\n\"originalUriBaseIds\":{\"" BASE_ID "\":{\"uri\":\"%s\"}},\n"
                "\"columnKind\":\"unicodeCodePoints\",\n\"results\":[",
                base);
}

void sarif_write(struct text *text, const struct report *report)
{
    struct writer writer = {text, devices_of_builds(report->builds, 0, report->builds->count)};
    write_opening(text);
    write_builds(&writer, report);
    const struct diagnostic error = {.severity = SEVERITY_ERROR};
    EACH (finding, report->findings->items, report->findings->count) {
        writer.program = finding->subject;
        if (stands_for_builds(finding->code))
            write_result(text, new_result(&writer, &error, finding->message));
    }
    text_put(text, "\n]}]}\n");
    map_free(&writer.uris);
    map_free(&writer.devices);
}
