/* Drivers that are there, and that the loader does not get to see. */
#include "doctor/rules/rules.h"

#include "os/file.h"

static bool is_registered(const struct report *report, const char *library)
{
    EACH_DRIVER (driver, report)
        if (!driver_lacks_library(driver) && libraries_are_alike(driver->library, library))
            return true;
    return false;
}

static bool has_driver_from(const struct report *report, enum driver_source source)
{
    EACH_DRIVER (driver, report)
        if (driver->source == source)
            return true;
    return false;
}

/* The variable by which the user has chosen the drivers, and left the others out; or NULL. */
static const char *narrowing_variable(const struct report *report)
{
    static const char *const names[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (host_variable(report, names[i]) && *host_variable(report, names[i]) &&
            loader_reads(&report->host.loader, names[i]))
            return names[i];
    return NULL;
}

/* Nix replaces the libraries that its .icd files name, so a copy of a name would go stale. */
static bool is_managed(const struct report *report, const char *icd)
{
    const char *usual = report->host.default_vendor_directory;
    return contains(icd, "/run/opengl-driver/") && !contains(usual, "/run/opengl-driver/");
}

/* A bare name loads only from the linker's directories, and the path from anywhere. */
static const char *surest_name(const struct report *report, const char *library)
{
    EACH (found, report->host.libraries, report->host.library_count)
        if (!path_has_directory(library) &&
            known_driver_of(found->path) == known_driver_of(library))
            return found->path;
    return library;
}

static void rule_ignored_icd(struct report *report, const struct ignored_icd *ignored)
{
    const char *path = ignored->path;
    const char *library = ignored->library;
    const char *variable = narrowing_variable(report);
    const bool on_purpose = has_visible_device(report) &&
                            (ignored->reason == IGNORED_FOR_NAME
                                 ? contains(path_base(path), ".icd.") && !ends_with(path, ".txt")
                                 : variable != NULL);
    struct finding *added = NULL;
    if (!library) {
        added = finding_add(report, CODE_ICD_IGNORED, SEVERITY_ERROR, path,
                            "this user may not read the directory %s", path);
        fix_command(report, added, "chmod a+rx", path, NULL);
    } else if (is_registered(report, library) ||
               (path_is_absolute(library) && !path_exists(library))) {
        return;
    } else if (ignored->reason == IGNORED_FOR_NAME) {
        added = finding_add(report, CODE_ICD_IGNORED, on_purpose ? SEVERITY_NOTE : SEVERITY_WARNING,
                            path, "loaders ignore %s, since its name does not end in .icd", path);
        if (contains(path_base(path), ".icd.disabled"))
            advise(added, "If it was set aside because its driver fails, leave it, and update "
                          "that driver or install another.");
        fix_rename_icd(report, added, path);
    } else if (variable) {
        added = finding_add(report, CODE_ICD_IGNORED, on_purpose ? SEVERITY_NOTE : SEVERITY_WARNING,
                            path, "the loader does not read %s, since %s is set", path, variable);
        if (is_managed(report, path))
            fix_use_directory(report, added, path);
        else
            fix_unset(added, variable);
    } else {
        added = finding_add(report, CODE_ICD_IGNORED, SEVERITY_WARNING, path,
                            "the loader does not read %s; it reads only %s", path,
                            string_or(report->host.vendor_directory, "another directory"));
        if (is_managed(report, path) || !system_is_changeable(report))
            fix_use_directory(report, added, path);
        else
            fix_register(report, added, surest_name(report, library));
    }
    added->evidence = library ? xformat("it names %s", library) : xstrdup("Permission denied");
}

static void add_astray(struct report *report, const char *path, const struct driver *driver)
{
    struct finding *added =
        finding_add(report, CODE_DRIVER_UNREGISTERED, SEVERITY_WARNING, path,
                    "%s is an OpenCL driver, but %s names %s, which does not lead there", path,
                    driver_label(driver), driver->library);
    added->evidence = copy_string(driver->verdict.detail);
    fix_rewrite_icd(report, added, driver->icd, path);
}

static void rule_unregistered(struct report *report, const char *path)
{
    const struct known_driver *known = known_driver_of(path);
    if (!known || is_registered(report, path))
        return;
    EACH_DRIVER (driver, report) {
        /* The driver's .icd file means this library, and does not lead to it. */
        if (driver->icd && driver_is_visible(driver) && driver->cause == CODE_LIBRARY_MISSING &&
            !driver_is_forbidden(driver) && known_driver_of(driver->library) == known) {
            add_astray(report, path, driver);
            return;
        }
    }
    EACH (ignored, report->host.ignored_icds, report->host.ignored_count)
        if (known_driver_of(ignored->library) == known)
            return;
    const bool on_purpose = library_has(path, TRAIT_HAS_LAUNCHER) ||
                            (narrowing_variable(report) && has_visible_device(report));
    const bool mounted = known->package == PACKAGE_NVIDIA && report->host.is_container;
    struct finding *added =
        finding_add(report, CODE_DRIVER_UNREGISTERED, on_purpose ? SEVERITY_NOTE : SEVERITY_WARNING,
                    path, "%s is an OpenCL driver that is not registered with the loader%s", path,
                    mounted ? "; container runtimes mount it without an .icd file" : "");
    added->evidence = xformat("found %s", path);
    fix_register(report, added, path);
}

static const struct driver *hidden_driver(const struct report *report)
{
    EACH_DRIVER (driver, report)
        if (!driver_is_visible(driver) && driver->library && driver_outcome(driver) == OUTCOME_OK)
            return driver;
    return NULL;
}

/* Why the loader makes nothing of the variable, or NULL. */
static const char *why_ignored(const struct report *report, const char *name, const char *value)
{
    const struct loader *loader = &report->host.loader;
    if (!loader_reads(loader, name))
        return *value ? "this loader does not read it" : NULL;
    if (equal(name, "OPENCL_VENDOR_PATH"))
        return *value && equal(narrowing_variable(report), "OCL_ICD_VENDORS") &&
                       equal(report->host.vendor_directory,
                             host_variable(report, "OCL_ICD_VENDORS"))
                   ? "OCL_ICD_VENDORS overrides it"
                   : NULL;
    if (!equal(name, "OCL_ICD_VENDORS") || report->host.vendor_directory)
        return NULL;
    if (loader->family != LOADER_OCL_ICD)
        return path_ends_in_separator(loader->directory)
                   ? "this loader takes only a directory there, with a final slash"
                   : "this loader takes only a directory there";
    return has_driver_from(report, DRIVER_FROM_FILE) || has_driver_from(report, DRIVER_FROM_VENDORS)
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
        const struct driver *hidden = names_drivers ? hidden_driver(report) : NULL;
        struct finding *added =
            finding_add(report, CODE_VARIABLE_IGNORED,
                        hidden || (names_drivers && !has_visible_device(report)) ? SEVERITY_WARNING
                                                                                 : SEVERITY_NOTE,
                        names[i], "%s is set, but %s%s%s", names[i], reason,
                        hidden ? ", so programs do not get " : "", hidden ? hidden->library : "");
        added->evidence = xformat("%s=%s; the loader is %s", names[i], value,
                                  string_or(report->host.loader.path, ""));
        if (contains(reason, "final slash") && hidden && hidden->icd && !ends_with(value, ".icd"))
            fix_with(added, "export OCL_ICD_VENDORS=\"$OCL_ICD_VENDORS/\"");
        else if (hidden && report->host.vendor_directory)
            fix_register(report, added, hidden->library);
        else if (equal(names[i], "OCL_ICD_FILENAMES") && has_visible_device(report) &&
                 !has_driver_from(report, DRIVER_FROM_FILENAMES))
            advise(added, "There is nothing to do: its drivers are registered in other ways too.");
        else
            fix_unset(added, names[i]);
    }
}

static void rule_no_drivers(struct report *report)
{
    if (has_visible_driver(report))
        return;
    const char *directory = report->host.vendor_directory;
    const char *variable = narrowing_variable(report);
    struct finding *added = finding_add(
        report, CODE_NO_DRIVERS, SEVERITY_ERROR, string_or(directory, "OCL_ICD_VENDORS"),
        "no OpenCL driver is registered%s%s, so programs get error -1001 "
        "(CL_PLATFORM_NOT_FOUND_KHR)",
        directory ? " in " : "", string_or(directory, ""));
    added->evidence = variable ? xformat("%s=%s", variable, host_variable(report, variable))
                               : xstrdup("the directory has no .icd file");
    if (variable)
        fix_unset(added, variable);
    else
        fix_install(report, added, PACKAGE_POCL, false);
}

void rules_for_registration(struct report *report)
{
    rule_no_drivers(report);
    rule_variables(report);
    EACH (ignored, report->host.ignored_icds, report->host.ignored_count)
        rule_ignored_icd(report, ignored);
    EACH (library, report->host.libraries, report->host.library_count)
        rule_unregistered(report, library->path);
}
