/* Drivers that do not load, or that crash or hang. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "os/file.h"
#include "os/library.h"

static void rule_fault(struct report *report, size_t index, const js *driver)
{
    struct text what = {0};
    describe_fault(&what, driver);
    js *added = driver_finding(
        report, index, js_is(driver, "status", "timed_out") ? "driver-hung" : "driver-crashed",
        "error", "%s (%s) %s", driver_label(driver),
        js_text_or(driver, "library", "the OpenCL library"), what.data);
    /* The end of what it printed is where a failed assertion is. */
    const char *output = js_text_or(driver, "output", "");
    js_set_text(added, "evidence",
                *output ? output + strlen(output) - size_min(strlen(output), 400) : what.data);
    advise_on_timeout(added, driver);
    if (!js_is(driver, "source", "loader"))
        advise(added, "Until the driver is updated, this spares other programs.");
    fix_disable(report, added, driver);
    text_free(&what);
}

static bool twin_loads(const struct report *report, const js *driver)
{
    const char *library = js_text_or(driver, "library", "");
    JS_EACH (other, js_get(report->json, "drivers")) {
        const char *name = path_base(js_text_or(other, "library", ""));
        const bool alike =
            equal(name, path_base(library)) ||
            (starts_with(name, "libamdocl") && starts_with(path_base(library), "libamdocl")) ||
            (known_driver_of(name) && known_driver_of(name) == known_driver_of(library));
        if (alike && !js_is(other, "status", "load_failed"))
            return true;
    }
    return false;
}

/* Either a library is missing, or one lacks a symbol or a version. */
static js *rule_dependency(struct report *report, size_t index, const js *driver)
{
    const char *detail = js_text_or(driver, "detail", "");
    const char *library = js_text_or(driver, "library", "");
    char *needed = library_not_found(detail);
    js *added = driver_finding(report, index, "dependency-missing", "error",
                               needed ? "%s: %s needs %s, which is not installed"
                                      : "%s: %s does not fit the installed libraries: %s",
                               driver_label(driver), library, needed ? needed : detail);
    char *quoted = shell_pasteable(library);
    if (needed) {
        fix_find_package(report, added, path_base(needed));
    } else {
        advise(added, "This shows which library is too old.");
        fix_with(added, "ldd -r %s", quoted);
    }
    free(quoted);
    free(needed);
    return added;
}

static js *rule_missing(struct report *report, size_t index, const js *driver)
{
    const char *library = js_text(driver, "library");
    const struct known_driver *known = known_driver_of(library);
    const bool forbidden = contains(js_text(driver, "detail"), "Permission denied");
    js *added = driver_finding(report, index, "library-missing", "error", "%s names %s, which %s",
                               driver_label(driver), library,
                               forbidden                ? "this user may not read"
                               : contains(library, "/") ? "is not installed"
                                                        : "the dynamic linker does not find");
    if (forbidden)
        advise(added, "Let this user read the library, and enter each directory above it.");
    /* No package corrects a variable, or a stale file beside its own. */
    else if (known && known->package != PACKAGE_NONE && js_text(driver, "icd") &&
             !twin_loads(report, driver))
        fix_install(report, added, known->package, true);
    return added;
}

static void rule_load_failure(struct report *report, size_t index, const js *driver)
{
    const char *cause = js_text_or(driver, "cause", "not-a-driver");
    const char *label = driver_label(driver);
    const char *library = js_text(driver, "library");
    const char *detail = js_text_or(driver, "detail", "");
    const struct known_driver *known = known_driver_of(library);
    js *added = NULL;
    if (equal(cause, "library-missing")) {
        added = rule_missing(report, index, driver);
    } else if (equal(cause, "dependency-missing")) {
        added = rule_dependency(report, index, driver);
    } else if (equal(cause, "wrong-architecture") && twin_loads(report, driver)) {
        added = driver_finding(
            report, index, cause, "note",
            "%s is for programs of another architecture; that is harmless, since its twin loads",
            label);
        advise(added, "There is nothing to do.");
    } else if (equal(cause, "wrong-architecture")) {
        added = driver_finding(report, index, cause, "error",
                               "%s names %s, which is built for another architecture or word size",
                               label, library);
        fix_install(report, added, known ? known->package : PACKAGE_NONE, false);
    } else {
        added = driver_finding(report, index, "not-a-driver", "error",
                               "%s names %s, which is no OpenCL driver: %s", label,
                               library ? library : "a file", detail);
    }
    js_set_text(added, "evidence", detail);
    if (!js_get(added, "fix") && !js_get(added, "advice"))
        fix_disable(report, added, driver);
}

void rules_for_drivers(struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers")) {
        if (is_fault(driver))
            rule_fault(report, driver_index, driver);
        else if (js_is(driver, "status", "load_failed") && !js_is(driver, "cause", "icd-malformed"))
            rule_load_failure(report, driver_index, driver);
    }
}
