/* Drivers that fail because the system withholds something from them. */
#include "doctor/rules/rules.h"

static struct finding *add_cache_full(struct report *report, const struct driver *driver,
                                      bool is_pocl)
{
    struct finding *added =
        driver_finding(report, driver, CODE_CACHE_FULL, SEVERITY_ERROR,
                       "the disk of %s's cache, %s, is full, so programs cannot build",
                       is_pocl ? "PoCL" : "Mesa", driver->cache->path);
    advise(added, "Make room there, or %s.",
           is_pocl ? "set POCL_CACHE_DIR to a directory on another disk"
                   : "turn the cache off with MESA_SHADER_CACHE_DISABLE=true");
    return added;
}

static struct finding *add_cache_unusable(struct report *report, const struct driver *driver)
{
    const char *variable = string_or(driver->cache->variable, "HOME");
    const bool noexec = driver->cache->problem == CACHE_IS_NOEXEC;
    struct finding *added = driver_finding(
        report, driver, CODE_CACHE_UNWRITABLE,
        noexec || !has_visible_device(report) ? SEVERITY_ERROR : SEVERITY_WARNING,
        noexec
            ? "PoCL runs kernels from its cache, %s, and that file system is mounted noexec; "
              "check %s"
            : "PoCL cannot create or write its cache, %s, and does not work without it; check %s",
        driver->cache->path, variable);
    if (noexec)
        advise(added, "Set POCL_CACHE_DIR to a directory where programs may be executed.");
    else if (equal(variable, "POCL_CACHE_DIR"))
        advise(added, "Set POCL_CACHE_DIR to a directory that this user may write.");
    else
        advise(added, "Set %s, or POCL_CACHE_DIR, to a directory that this user may write.",
               variable);
    return added;
}

struct finding *rule_for_cache(struct report *report, const struct driver *driver)
{
    const struct driver_cache *cache = driver->cache;
    const bool is_pocl = library_has(driver->library, TRAIT_RUNS_CODE_FROM_CACHE);
    struct finding *added = cache->problem == CACHE_IS_FULL
                                ? add_cache_full(report, driver, is_pocl)
                                : add_cache_unusable(report, driver);
    added->evidence = cache->variable ? xformat("%s decides that path", cache->variable)
                                      : xstrdup("HOME is not set");
    if (!is_pocl)
        fix_export(report, added, "MESA_SHADER_CACHE_DISABLE", "true");
    else if (cache->tmpdir_would_do == ANSWER_YES)
        fix_with(added, "export POCL_CACHE_DIR=\"$(mktemp -d)\"");
    return added;
}

static void rule_sysfs(struct report *report, const struct driver *driver)
{
    const char *output = text_view(&driver->output);
    if (!contains(output, "hwloc") || !contains(output, "sysfs") || driver_works(report, driver))
        return;
    struct finding *added = driver_finding(
        report, driver, CODE_SYSFS_MISSING, SEVERITY_WARNING,
        "%s cannot find the processors, since /sys is not mounted here", driver_label(driver));
    added->evidence = xformat("%.400s", output);
    advise(added, "Mount /sys. A chroot or a sandbox may need that done from outside.");
    fix_with(added, "%smount -t sysfs sysfs /sys", sudo(report));
}

void rules_for_needs(struct report *report)
{
    EACH_DRIVER (driver, report) {
        if (driver->cache)
            rule_for_cache(report, driver);
        rule_sysfs(report, driver);
    }
}
