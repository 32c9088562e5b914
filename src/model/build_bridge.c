/* BRIDGE */
#include "model/build.h"

#include <inttypes.h>

size_t json_builds_of_one_program(const js *builds, size_t first)
{
    const js *program = js_get(js_at(builds, first), "program");
    size_t count = 1;
    while (first + count < js_count(builds) &&
           js_equal(js_get(js_at(builds, first + count), "program"), program))
        count++;
    return count;
}

js *json_devices_of_builds(const js *builds, size_t first, size_t count)
{
    js *devices = js_object();
    for (size_t i = first; i < first + count; i++)
        if (!js_has(devices, build_device(js_at(builds, i))))
            js_set_uint(devices, build_device(js_at(builds, i)), js_count(devices));
    return devices;
}

const char *build_device(const js *build)
{
    return js_text_or(build, "device", "?");
}

const char *json_build_file(const js *build)
{
    const char *file = js_as_text(js_at(js_get(build, "files"), 0));
    return file ? file : "?";
}

const char *json_build_name(const js *build)
{
    return js_text_or(build, "name", json_build_file(build));
}

bool json_is_named_by_files(const js *build)
{
    struct text files = {0};
    js_join(&files, js_get(build, "files"), " ");
    const bool same = equal(json_build_name(build), text_view(&files));
    text_free(&files);
    return same;
}

bool json_has_failed(const js *entry)
{
    return !js_is(entry, "status", "ok") && !js_is(entry, "status", "skipped");
}

bool json_stands_for_builds(const js *finding)
{
    return has_word("input-refused tmpdir-full cache-full nothing-built",
                    js_text_or(finding, "code", "?"));
}

void json_describe_implied_options(struct text *text, const js *build)
{
    const js *options = js_get(build, "implied_options");
    if (js_is(build, "status", "ok") && js_count(options)) {
        text_put(text, " with ");
        js_join(text, options, " ");
    }
}

void json_describe_omissions(struct text *text, const js *build)
{
    static const char *const kinds[][2] = {
        {"errors", "error"}, {"warnings", "warning"}, {"notes", "note"}};
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const uint64_t count = js_uint_or(js_get(build, "omitted_diagnostics"), kinds[i][0], 0);
        if (count)
            text_format(text, "%s%" PRIu64 " more %s%s", total ? " and " : "", count, kinds[i][1],
                        plural(count));
        total += count;
    }
    if (total)
        text_format(text, " %s left out", total == 1 ? "is" : "are");
}

void json_describe_driver_fault(struct text *text, const driver_entry *driver, const js *entry)
{
    AUTO(verdict_free) struct verdict verdict = {0};
    codec_decode(&verdict_codec, &verdict, entry);
    driver_describe_fault(text, driver, &verdict);
}

void json_describe_build_fault(struct text *text, const struct report *report, const js *entry)
{
    AUTO(build_free) struct build build = {.device = xstrdup(build_device(entry))};
    codec_decode(&verdict_codec, &build.verdict, entry);
    describe_build_fault(text, report, &build);
}

size_t count_severity(const js *build, const char *severity)
{
    size_t count = 0;
    JS_EACH (diagnostic, js_get(build, "diagnostics"))
        count += js_is(diagnostic, "severity", severity);
    return count;
}
