/* Drivers that fail because the system withholds something from them. */
#include "doctor/rules/rules.h"

#include "device/caches.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"

static js *add_cache_finding(struct report *report, size_t index, const js *driver, const js *cache)
{
    const char *path = js_text_or(cache, "path", "");
    const char *variable = js_text_or(cache, "variable", "HOME");
    if (js_is(cache, "problem", "full"))
        return driver_finding(report, index, "cache-full", "error",
                              "the disk of %s's cache, %s, is full, so programs cannot build",
                              is_pocl(driver) ? "PoCL" : "Mesa", path);
    if (js_is(cache, "problem", "noexec"))
        return driver_finding(report, index, "cache-unwritable", "error",
                              "PoCL runs kernels from its cache, %s, and that file system is "
                              "mounted noexec; check %s",
                              path, variable);
    return driver_finding(
        report, index, "cache-unwritable", count_devices(report, true) ? "warning" : "error",
        "PoCL cannot create or write its cache, %s, and does not work without it; check %s", path,
        variable);
}

js *rule_for_cache(struct report *report, size_t index)
{
    const js *driver = js_at(js_get(report->json, "drivers"), index);
    const js *cache = js_get(driver, "cache");
    if (!cache)
        return NULL;
    js *added = add_cache_finding(report, index, driver, cache);
    const char *variable = js_text_or(cache, "variable", "HOME");
    js_set(added, "evidence",
           js_text(cache, "variable") ? js_format("%s decides that path", variable)
                                      : js_string("HOME is not set"));
    if (js_is(cache, "problem", "full"))
        advise(added, "Make room there, or %s.",
               is_pocl(driver) ? "set POCL_CACHE_DIR to a directory on another disk"
                               : "turn the cache off with MESA_SHADER_CACHE_DISABLE=true");
    else if (js_is(cache, "problem", "noexec"))
        advise(added, "Set POCL_CACHE_DIR to a directory where programs may be executed.");
    else if (equal(variable, "POCL_CACHE_DIR"))
        advise(added, "Set POCL_CACHE_DIR to a directory that this user may write.");
    else
        advise(added, "Set %s, or POCL_CACHE_DIR, to a directory that this user may write.",
               variable);
    if (!is_pocl(driver))
        fix_export(report, added, "MESA_SHADER_CACHE_DISABLE", "true");
    else if (js_flag(cache, "tmpdir_would_do"))
        fix_with(added, "export POCL_CACHE_DIR=\"$(mktemp -d)\"");
    return added;
}

static void rule_sysfs(struct report *report, size_t index, const js *driver)
{
    const char *output = js_text(driver, "output");
    if (!contains(output, "hwloc") || !contains(output, "sysfs") || driver_works(report, driver))
        return;
    js *added = driver_finding(report, index, "sysfs-missing", "warning",
                               "%s cannot find the processors, since /sys is not mounted here",
                               driver_label(driver));
    js_set(added, "evidence", js_format("%.400s", output));
    advise(added, "Mount /sys. A chroot or a sandbox may need that done from outside.");
    fix_with(added, "%smount -t sysfs sysfs /sys", sudo(report));
}

void rules_for_needs(struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers")) {
        rule_for_cache(report, driver_index);
        rule_sysfs(report, driver_index, driver);
    }
}
