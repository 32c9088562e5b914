/* Drivers that do not load, or that crash or hang. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "os/file.h"
#include "os/library.h"

static void rule_fault(struct report *report, const struct driver *driver)
{
    AUTO(text_free) struct text what = {0};
    verdict_describe_fault(&what, &driver->verdict);
    struct finding *added = driver_finding(
        report, driver,
        driver_outcome(driver) == OUTCOME_TIMED_OUT ? CODE_DRIVER_HUNG : CODE_DRIVER_CRASHED,
        SEVERITY_ERROR, "%s (%s) %s", driver_label(driver),
        driver_is_of_pack(driver) ? "Microsoft's OpenCL, OpenGL and Vulkan Compatibility Pack"
                                  : string_or(driver->library, "the OpenCL library"),
        what.data);
    /* A failed assertion stands at the end of what the driver has printed. */
    const size_t length = driver->output.length;
    added->evidence =
        xstrdup(length ? driver->output.data + length - size_min(length, 400) : what.data);
    advise_on_timeout(added, &driver->verdict);
    if (driver_is_icd(driver) && driver->source != DRIVER_FROM_ADAPTER)
        advise(added, "Until the driver is updated, this spares other programs.");
    fix_disable(report, added, driver);
}

static bool twin_loads(const struct report *report, const struct driver *driver)
{
    EACH_DRIVER (other, report)
        if (libraries_are_twins(other->library, driver->library) &&
            driver_outcome(other) != OUTCOME_LOAD_FAILED)
            return true;
    return false;
}

/* Either a library is missing, or one lacks a symbol or a version. */
static struct finding *rule_dependency(struct report *report, const struct driver *driver)
{
    const char *detail = string_or(driver->verdict.detail, "");
    const char *library = string_or(driver->library, "");
    AUTO_FREE char *needed = library_not_found(detail);
    struct finding *added =
        driver_finding(report, driver, CODE_DEPENDENCY_MISSING, SEVERITY_ERROR,
                       needed ? "%s: %s needs %s, which is not installed"
                              : "%s: %s does not fit the installed libraries: %s",
                       driver_registrar(driver), library, needed ? needed : detail);
    AUTO_FREE char *quoted = shell_pasteable(library);
    if (needed) {
        fix_find_package(report, added, path_base(needed));
    } else if (ON_WINDOWS) {
        fix_install(report, added, library_package(library), true);
    } else {
        advise(added, "This shows which library is too old.");
        fix_with(added, "ldd -r %s", quoted);
    }
    return added;
}

static struct finding *rule_missing(struct report *report, const struct driver *driver)
{
    const char *library = driver->library;
    const enum package package = library_package(library);
    const bool forbidden = driver_is_forbidden(driver);
    struct finding *added =
        driver_finding(report, driver, CODE_LIBRARY_MISSING, SEVERITY_ERROR,
                       "%s names %s, which %s", driver_registrar(driver), library,
                       forbidden ? "this user may not read"
                       : path_has_directory(library)
                           ? "is not installed"
                           : BY_SYSTEM("the dynamic linker", "Windows") " does not find");
    if (forbidden)
        advise(added, "Let this user read the library, and enter each directory above it.");
    /* Reinstalling corrects neither a variable, nor a stale file beside the package's own. */
    else if (package != PACKAGE_NONE && driver->icd && !twin_loads(report, driver))
        fix_install(report, added, package, true);
    return added;
}

static void rule_load_failure(struct report *report, const struct driver *driver)
{
    const enum problem_code cause = driver->cause;
    const char *label = driver_registrar(driver);
    const char *library = driver->library;
    const char *detail = string_or(driver->verdict.detail, "");
    const enum package package = library_package(library);
    struct finding *added = NULL;
    if (cause == CODE_LIBRARY_MISSING) {
        added = rule_missing(report, driver);
    } else if (cause == CODE_DEPENDENCY_MISSING) {
        added = rule_dependency(report, driver);
    } else if (cause == CODE_WRONG_ARCHITECTURE && twin_loads(report, driver)) {
        added = driver_finding(
            report, driver, cause, SEVERITY_NOTE,
            "%s is for programs of another architecture; that is harmless, since its twin loads",
            driver_label(driver));
        advise(added, "There is nothing to do.");
    } else if (cause == CODE_WRONG_ARCHITECTURE) {
        added = driver_finding(report, driver, cause, SEVERITY_ERROR,
                               "%s names %s, which is built for another architecture or word size",
                               label, library);
        if (!ON_WINDOWS)
            fix_install(report, added, package, false);
    } else {
        added = driver_finding(
            report, driver, CODE_NOT_A_DRIVER, SEVERITY_ERROR,
            "%s names %s, which " BY_SYSTEM("is no", "does not load as an") " OpenCL driver: %s",
            label, string_or(library, "a file"), detail);
    }
    added->evidence = copy_string(detail);
    if (!added->fix && !added->advice)
        fix_disable(report, added, driver);
}

void rules_for_drivers(struct report *report)
{
    EACH_DRIVER (driver, report) {
        if (driver_has_faulted(driver))
            rule_fault(report, driver);
        else if (driver_outcome(driver) == OUTCOME_LOAD_FAILED &&
                 driver->cause != CODE_ICD_MALFORMED)
            rule_load_failure(report, driver);
    }
}
