/* Drivers that are there, and that the loader does not get to see. */
#include "doctor/rules/rules.h"

#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "doctor/linux/host_environment.h"
#include "os/file.h"

static bool is_registered(const struct report *report, const char *library)
{
    JS_EACH (driver, js_get(report->json, "drivers")) {
        const char *other = js_text(driver, "library");
        if (other &&
            !has_word("library-missing wrong-architecture", js_text_or(driver, "cause", "-")) &&
            (equal(path_base(other), path_base(library)) ||
             (known_driver_of(other) && known_driver_of(other) == known_driver_of(library))))
            return true;
    }
    return false;
}

/* The user has chosen the drivers, so the others are left out on purpose. */
static const char *narrowing_variable(const struct report *report)
{
    static const char *const names[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (host_variable(report, names[i]) && *host_variable(report, names[i]) &&
            js_has_string(js_get(host_fact(report, "loader"), "variables"), names[i]))
            return names[i];
    return NULL;
}

/* Nix replaces the libraries that these files name, so a copy of a name would go stale. */
static bool is_managed(const struct report *report, const char *icd)
{
    const char *usual = js_as_text(host_fact(report, "default_vendor_directory"));
    return contains(icd, "/run/opengl-driver/") && !contains(usual, "/run/opengl-driver/");
}

/* A bare name loads only from the linker's directories, and the path from anywhere. */
static const char *surest_name(const struct report *report, const char *library)
{
    JS_EACH (found, strchr(library, '/') ? NULL : host_fact(report, "driver_libraries"))
        if (known_driver_of(js_text(found, "path")) == known_driver_of(library))
            return js_text_or(found, "path", library);
    return library;
}

static void rule_ignored_icd(struct report *report, const js *ignored)
{
    const char *path = js_text_or(ignored, "path", "");
    const char *library = js_text(ignored, "library");
    const char *variable = narrowing_variable(report);
    const bool on_purpose = count_devices(report, true) &&
                            (js_is(ignored, "reason", "name")
                                 ? contains(path_base(path), ".icd.") && !ends_with(path, ".txt")
                                 : variable != NULL);
    js *added = NULL;
    if (!library) {
        added = finding(report, "icd-ignored", "error", path,
                        "this user may not read the directory %s", path);
        fix_command(report, added, "chmod a+rx", path, NULL);
    } else if (is_registered(report, library) || (*library == '/' && !path_exists(library))) {
        return;
    } else if (js_is(ignored, "reason", "name")) {
        added = finding(report, "icd-ignored", on_purpose ? "note" : "warning", path,
                        "loaders ignore %s, since its name does not end in .icd", path);
        if (contains(path_base(path), ".icd.disabled"))
            advise(added, "If it was set aside because its driver fails, leave it, and update "
                          "that driver or install another.");
        fix_rename_icd(report, added, path);
    } else if (variable) {
        added = finding(report, "icd-ignored", on_purpose ? "note" : "warning", path,
                        "the loader does not read %s, since %s is set", path, variable);
        if (is_managed(report, path))
            fix_use_directory(report, added, path);
        else
            fix_with(added, "unset %s", variable);
    } else {
        added = finding(
            report, "icd-ignored", "warning", path, "the loader does not read %s; it reads only %s",
            path,
            js_text_or(js_get(report->json, "host"), "vendor_directory", "another directory"));
        if (is_managed(report, path) || !system_is_changeable(report))
            fix_use_directory(report, added, path);
        else
            fix_register(report, added, surest_name(report, library));
    }
    js_set(added, "evidence",
           library ? js_format("it names %s", library) : js_string("Permission denied"));
}

/* The driver whose .icd file means this library and does not lead to it, or NULL. */
static const js *astray_registration(const struct report *report, const struct known_driver *known)
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (js_text(driver, "icd") && js_flag(driver, "visible") &&
            js_is(driver, "cause", "library-missing") &&
            !contains(js_text(driver, "detail"), "Permission denied") &&
            known_driver_of(js_text(driver, "library")) == known)
            return driver;
    return NULL;
}

static void add_astray(struct report *report, const char *path, const js *driver)
{
    js *added = finding(report, "driver-unregistered", "warning", path,
                        "%s is an OpenCL driver, but %s names %s, which does not lead there", path,
                        driver_label(driver), js_text(driver, "library"));
    js_set_text(added, "evidence", js_text(driver, "detail"));
    fix_rewrite_icd(report, added, js_text(driver, "icd"), path);
}

static void rule_unregistered(struct report *report, const char *path)
{
    const struct known_driver *known = known_driver_of(path);
    if (!known || is_registered(report, path))
        return;
    if (astray_registration(report, known)) {
        add_astray(report, path, astray_registration(report, known));
        return;
    }
    JS_EACH (ignored, host_fact(report, "ignored_icds"))
        if (known_driver_of(js_text(ignored, "library")) == known)
            return;
    /* Oclgrind is meant to be started by its own command. */
    const bool on_purpose = equal(known->icd, "oclgrind") ||
                            (narrowing_variable(report) && count_devices(report, true));
    const bool mounted = known->package == PACKAGE_NVIDIA && in_container(report);
    js *added = finding(report, "driver-unregistered", on_purpose ? "note" : "warning", path,
                        "%s is an OpenCL driver that is not registered with the loader%s", path,
                        mounted ? "; container runtimes mount it without an .icd file" : "");
    js_set(added, "evidence", js_format("found %s", path));
    fix_register(report, added, path);
}

static const js *hidden_driver(const struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (!js_flag(driver, "visible") && js_text(driver, "library") &&
            js_is(driver, "status", "ok"))
            return driver;
    return NULL;
}

/* Why the loader makes nothing of the variable, or NULL. */
static const char *why_ignored(const struct report *report, const char *name, const char *value)
{
    const js *loader = host_fact(report, "loader");
    if (!js_has_string(js_get(loader, "variables"), name))
        return *value ? "this loader does not read it" : NULL;
    if (equal(name, "OPENCL_VENDOR_PATH"))
        return *value && equal(narrowing_variable(report), "OCL_ICD_VENDORS") &&
                       js_is(js_get(report->json, "host"), "vendor_directory",
                             host_variable(report, "OCL_ICD_VENDORS"))
                   ? "OCL_ICD_VENDORS overrides it"
                   : NULL;
    if (!equal(name, "OCL_ICD_VENDORS") || host_fact(report, "vendor_directory"))
        return NULL;
    if (!js_is(loader, "family", "ocl-icd"))
        return ends_with(js_text(loader, "directory"), "/")
                   ? "this loader takes only a directory there, with a final slash"
                   : "this loader takes only a directory there";
    return js_find(js_get(report->json, "drivers"), "source", "file") ||
                   js_find(js_get(report->json, "drivers"), "source", name)
               ? NULL
               : "it names no directory, .icd file or library that exists";
}

static void rule_variables(struct report *report)
{
    static const char *const names[] = {"OCL_ICD_VENDORS",          "OCL_ICD_FILENAMES",
                                        "OPENCL_VENDOR_PATH",       "OCL_ICD_PLATFORM_SORT",
                                        "OCL_ICD_DEFAULT_PLATFORM", "OPENCL_LAYERS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = host_variable(report, names[i]);
        const char *reason = value ? why_ignored(report, names[i], value) : NULL;
        if (!reason)
            continue;
        const bool names_drivers = i < 3;
        const js *hidden = names_drivers ? hidden_driver(report) : NULL;
        js *added = finding(
            report, "variable-ignored",
            hidden || (names_drivers && !count_devices(report, true)) ? "warning" : "note",
            names[i], "%s is set, but %s%s%s", names[i], reason,
            hidden ? ", so programs do not get " : "", hidden ? js_text(hidden, "library") : "");
        js_set(added, "evidence",
               js_format("%s=%s; the loader is %s", names[i], value,
                         js_text_or(host_fact(report, "loader"), "path", "")));
        if (contains(reason, "final slash") && hidden && js_text(hidden, "icd") &&
            !ends_with(value, ".icd"))
            fix_with(added, "export OCL_ICD_VENDORS=\"$OCL_ICD_VENDORS/\"");
        else if (hidden && host_fact(report, "vendor_directory"))
            fix_register(report, added, js_text(hidden, "library"));
        else if (equal(names[i], "OCL_ICD_FILENAMES") && count_devices(report, true) &&
                 !js_find(js_get(report->json, "drivers"), "source", names[i]))
            advise(added, "There is nothing to do: its drivers are registered in other ways too.");
        else
            fix_with(added, "unset %s", names[i]);
    }
}

static void rule_no_drivers(struct report *report)
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (js_flag(driver, "visible"))
            return;
    const char *directory = js_text(js_get(report->json, "host"), "vendor_directory");
    const char *variable = narrowing_variable(report);
    js *added = finding(report, "no-drivers", "error", directory ? directory : "OCL_ICD_VENDORS",
                        "no OpenCL driver is registered%s%s, so programs get error -1001 "
                        "(CL_PLATFORM_NOT_FOUND_KHR)",
                        directory ? " in " : "", directory ? directory : "");
    js_set(added, "evidence",
           variable ? js_format("%s=%s", variable, host_variable(report, variable))
                    : js_string("the directory has no .icd file"));
    if (variable)
        fix_with(added, "unset %s", variable);
    else
        fix_install(report, added, PACKAGE_POCL, false);
}

void rules_for_registration(struct report *report)
{
    rule_no_drivers(report);
    rule_variables(report);
    JS_EACH (ignored, host_fact(report, "ignored_icds"))
        rule_ignored_icd(report, ignored);
    JS_EACH (library, host_fact(report, "driver_libraries"))
        rule_unregistered(report, js_text_or(library, "path", ""));
}
