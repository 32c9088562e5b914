#include "doctor/findings.h"

#include "device/caches.h"
#include "doctor/causes.h"
#include "doctor/facts.h"
#include "doctor/gpus.h"
#include "doctor/rules/rules.h"
#include "model/device.h"

void findings_about_drivers(struct report *report)
{
    rules_for_loader(report);
    rules_for_layers(report);
    rules_for_drivers(report);
}

void findings_about_layers(struct report *report)
{
    if (!js_find(js_get(report->json, "findings"), "code", "layer-broken"))
        rules_for_layers(report);
}

bool layers_are_suspect(const struct report *report)
{
    JS_EACH (platform, js_get(report->json, "platforms")) {
        const js *driver = platform_driver(report, platform);
        if (is_fault(driver) && !js_has(driver, "with_layers") &&
            !js_has(driver, "fails_without_layers"))
            return js_count(host_fact(report, "layers"));
    }
    return false;
}

const js *finding_of_full_directory(struct report *report, const char *directory,
                                    const char *severity)
{
    js *added =
        finding(report, "tmpdir-full", severity, directory,
                "the temporary directory %s is full, and compilers need room there", directory);
    js_set_text(added, "evidence", "a test file there ran out of space or quota");
    advise(added, "Make room there, or set TMPDIR to a directory on another file system.");
    return added;
}

const js *finding_of_cache(struct report *report, js *driver, const char *detail)
{
    JS_EACH (other, js_get(report->json, "drivers"))
        if (other == driver && blame_cache(driver, detail))
            return rule_for_cache(report, other_index);
    return NULL;
}

void findings_about_machine(struct report *report)
{
    match_gpus(report);
    rules_for_host_environment(report);
    if (loader_works(host_fact(report, "loader"))) {
        rules_for_needs(report);
        rules_for_smoke(report);
        rules_for_coexistence(report);
        rules_for_duplicates(report);
        rules_for_other_loaders(report);
        rules_for_missing_layers(report);
        rules_for_registration(report);
        rules_for_hardware(report);
        rules_for_gpus(report);
    }
    if (js_as_text(host_fact(report, "full_directory")))
        finding_of_full_directory(report, js_as_text(host_fact(report, "full_directory")),
                                  "warning");
    put_causes_first(report);
}

const js *likeliest_cause(const struct report *report)
{
    return js_at(js_get(report->json, "findings"), 0);
}

static const struct finding *typed(struct report *report, const js *json)
{
    if (!json)
        return NULL;
    struct finding *last = &report->findings->items[report->findings->count - 1];
    codec_release(findings_codec.fields->codec, last);
    codec_decode(findings_codec.fields->codec, last, json);
    return last;
}

const struct finding *blame_full_directory(struct report *report, const char *directory)
{
    return typed(report, finding_of_full_directory(report, directory, "error"));
}

const struct finding *blame_driver_cache(struct report *report, driver_entry *driver,
                                         const char *detail)
{
    EACH (earlier, report->findings->items, report->findings->count)
        if ((earlier->code == CODE_CACHE_FULL || earlier->code == CODE_CACHE_UNWRITABLE) &&
            report_driver(report, (size_t)earlier->driver.value) == driver)
            return earlier;
    return typed(report, finding_of_cache(report, driver, detail));
}

const struct finding *blame_full_cache(const struct probe *probe, driver_entry *driver,
                                       const char *detail)
{
    return !(is_pocl(driver) && probe_moves_pocl_cache(probe)) && blame_cache(driver, detail) &&
                   js_is(js_get(driver, "cache"), "problem", "full")
               ? blame_driver_cache(probe->report, driver, detail)
               : NULL;
}
