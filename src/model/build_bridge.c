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

struct tally json_tally_of(const struct report *report)
{
    const js *builds = js_get(report->json, "builds");
    struct tally tally = {0};
    for (size_t first = 0; first < js_count(builds);
         first += json_builds_of_one_program(builds, first))
        tally.programs++;
    JS_EACH (build, builds) {
        tally.failed += json_has_failed(build);
        tally.skipped += js_is(build, "status", "skipped");
        tally.warned += js_is(build, "status", "ok") && count_severity(build, "warning");
    }
    JS_EACH (finding, js_get(report->json, "findings"))
        tally.refused += js_is(finding, "code", "input-refused");
    return tally;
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

void json_describe_driver_fault(struct text *text, const js *driver, const js *entry)
{
    text_put(text, driver_label(driver));
    if (js_text(driver, "icd") && js_text(driver, "library"))
        text_format(text, " (%s)", js_text(driver, "library"));
    text_char(text, ' ');
    describe_fault(text, entry);
}

void json_describe_build_fault(struct text *text, const struct report *report, const js *build)
{
    const js *target = js_find(js_get(report->json, "targets"), "id", build_device(build));
    if (!target) {
        json_describe_driver_fault(text, report_device(report, build_device(build)).driver, build);
        return;
    }
    text_format(text, "%s ", js_text_or(target, "compiler", "the compiler"));
    describe_fault(text, build);
}

size_t count_severity(const js *build, const char *severity)
{
    size_t count = 0;
    JS_EACH (diagnostic, js_get(build, "diagnostics"))
        count += js_is(diagnostic, "severity", severity);
    return count;
}
