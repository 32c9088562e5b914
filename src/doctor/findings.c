#include "doctor/doctor.h"

#include "doctor/rules/rules.h"
#include "doctor/windows/windows.h"
#include "os/scratch.h"

void findings_about_drivers(struct report *report)
{
    rules_for_loader(report);
    rules_for_layers(report);
    rules_for_drivers(report);
}

void findings_about_machine(struct report *report)
{
    match_gpus(report);
    rules_for_host_environment(report);
    if (loader_works(&report->host.loader)) {
        rules_for_needs(report);
        rules_for_smoke(report);
        rules_for_coexistence(report);
        rules_for_duplicates(report);
        rules_for_other_loaders(report);
        rules_for_missing_layers(report);
        BY_SYSTEM(rules_for_registration, rules_for_windows_registration)(report);
        rules_for_hardware(report);
        BY_SYSTEM(rules_for_gpus, rules_for_adapters)(report);
    }
    if (report->host.full_directory)
        blame_full_directory(report, report->host.full_directory)->severity = SEVERITY_WARNING;
    put_causes_first(report);
}

void findings_about_layers(struct report *report)
{
    if (!finding_with_code(report, CODE_LAYER_BROKEN))
        rules_for_layers(report);
}

bool layers_are_suspect(const struct report *report)
{
    JS_EACH (platform, report_platforms(report)) {
        const struct driver *driver = platform_driver(report, platform);
        if (driver_has_faulted(driver) && !driver->with_layers && !driver->fails_without_layers)
            return report->host.layer_count > 0;
    }
    return false;
}

struct finding *blame_full_directory(struct report *report, const char *directory)
{
    struct finding *added =
        finding_add(report, CODE_TMPDIR_FULL, SEVERITY_ERROR, directory,
                    "the temporary directory %s is full, and compilers need room there", directory);
    added->evidence = xstrdup("a test file there ran out of space or quota");
    advise(added, "Make room there, or set %s to a directory on another file system.",
           TEMPORARY_VARIABLE);
    return added;
}

const struct finding *blame_driver_cache(struct report *report, struct driver *driver,
                                         const char *detail)
{
    EACH (earlier, report->findings->items, report->findings->count)
        if ((earlier->code == CODE_CACHE_FULL || earlier->code == CODE_CACHE_UNWRITABLE) &&
            driver_of_finding(report, earlier) == driver)
            return earlier;
    return examine_cache(driver, detail) ? rule_for_cache(report, driver) : NULL;
}

const struct finding *blame_full_cache(const struct probe *probe, struct driver *driver,
                                       const char *detail)
{
    if (library_has(driver->library, TRAIT_RUNS_CODE_FROM_CACHE) && probe_moves_pocl_cache(probe))
        return NULL;
    return examine_cache(driver, detail) && driver->cache->problem == CACHE_IS_FULL
               ? rule_for_cache(probe->report, driver)
               : NULL;
}
