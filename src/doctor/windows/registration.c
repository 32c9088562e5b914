/* Drivers that are there, and that a loader does not get to see. */
#include "base/shell.h"
#include "doctor/rules/rules.h"
#include "doctor/windows/windows.h"
#include "os/file.h"

static void rule_ignored(struct report *report, const struct ignored_icd *ignored)
{
    const bool is_malformed = ignored->reason == IGNORED_FOR_TYPE;
    const bool is_off = ignored->reason == IGNORED_FOR_NUMBER;
    const bool is_gone = path_has_directory(ignored->library) && !path_exists(ignored->library);
    const bool is_harmless = is_gone || is_visible_driver(report, ignored->library) ||
                             (is_off && has_visible_device(report));
    struct finding *added =
        finding_add(report, is_malformed ? CODE_ICD_MALFORMED : CODE_ICD_IGNORED,
                    is_harmless    ? SEVERITY_NOTE
                    : is_malformed ? SEVERITY_ERROR
                                   : SEVERITY_WARNING,
                    ignored->library, "the loader passes over %s, since %s", ignored->library,
                    is_malformed ? "its value in the Vendors key is no DWORD"
                    : is_off     ? "its value in the Vendors key is not 0"
                                 : "it reads only the machine's Vendors key, and not the user's");
    added->evidence = xformat("%s names it", ignored->path);
    if (is_gone)
        advise(added, "That file is gone, so the value can be deleted.");
    else
        windows_fix_register(report, added, ignored->library);
}

/* The first driver from there that offers a platform, and that the loader does not show. */
static const struct driver *unseen_from(const struct report *report, enum driver_source source)
{
    EACH_DRIVER (driver, report)
        if (driver->source == source && !driver_is_visible(driver) &&
            driver_outcome(driver) == OUTCOME_OK)
            return driver;
    return NULL;
}

static void rule_variable(struct report *report, const char *name)
{
    const char *value = host_variable(report, name);
    const bool is_read = loader_reads(&report->host.loader, name);
    const bool names_drivers = equal(name, "OCL_ICD_FILENAMES");
    const struct driver *hidden = names_drivers ? unseen_from(report, DRIVER_FROM_FILENAMES) : NULL;
    /* Older loaders take the variable in an elevated process too, as their listing then shows. */
    if (!value || !*value ||
        (is_read && (!report->host.is_superuser || (names_drivers && !hidden))))
        return;
    struct finding *added =
        finding_add(report, CODE_VARIABLE_IGNORED, hidden ? SEVERITY_WARNING : SEVERITY_NOTE, name,
                    "%s is set, but %s%s%s", name,
                    is_read ? "the loader ignores it in a process that runs as administrator"
                            : "this loader does not read it",
                    hidden ? ", so programs do not get " : "", hidden ? hidden->library : "");
    added->evidence = xformat("%s=%s; the loader is %s", name, value, report->host.loader.path);
    if (is_read)
        advise(added, "Start the program without administrator's rights%s.",
               hidden ? ", or register the driver with this" : "");
    if (hidden)
        windows_fix_register(report, added, hidden->library);
    else if (!is_read)
        fix_unset(added, name);
}

static bool is_outside_vendors_key(const struct driver *driver)
{
    return driver->source == DRIVER_FROM_ADAPTER || driver->source == DRIVER_FROM_PACKAGE;
}

/* Whether a loader that reads only the Vendors key finds the driver there too. */
static bool is_in_vendors_key(const struct report *report, const struct driver *driver)
{
    EACH (library, report->host.libraries, report->host.library_count)
        if (equal_nocase(path_base(library->path), path_base(driver->library)))
            return true;
    return false;
}

/* False if the loader misses nothing for its age. */
static bool rule_old_loader(struct report *report, const struct loader *loader)
{
    const struct driver *missed = NULL;
    EACH_DRIVER (driver, report)
        if (!missed && is_outside_vendors_key(driver) && driver_outcome(driver) == OUTCOME_OK &&
            !is_in_vendors_key(report, driver))
            missed = driver;
    const bool is_in_use = loader == &report->host.loader;
    if (!missed || loader->family != LOADER_KHRONOS || loader->reads_adapters != ANSWER_NO ||
        (is_in_use && driver_is_visible(missed)))
        return false;
    struct finding *added = finding_add(
        report, CODE_LOADERS_DISAGREE, SEVERITY_WARNING, loader->path,
        "%s is an old loader that reads only the Vendors key, so programs that get it miss %s, "
        "which is registered with %s",
        loader->path, driver_label(missed), driver_registrar(missed));
    added->evidence = xstrdup("its file lacks the name " ADAPTER_VALUE);
    AUTO_FREE char *directory = path_parent(loader->path);
    AUTO_FREE char *quoted = powershell_pasteable(loader->path);
    if (equal_nocase(path_base(directory), "System32")) {
        windows_advise_install(report, added, library_package(missed->library), true);
    } else {
        advise(added, "Without that file, programs get the system's loader.");
        fix_with(added, "Rename-Item -LiteralPath %s -NewName OpenCL.dll.old", quoted);
    }
    return true;
}

static void rule_unseen(struct report *report, const struct driver *driver)
{
    struct finding *added = driver_finding(
        report, driver, CODE_ICD_IGNORED, SEVERITY_WARNING,
        "%s names %s, which works alone, but the loader does not offer it to programs",
        driver_registrar(driver), driver->library);
    added->evidence = xformat("the loader is %s", report->host.loader.path);
    advise(added, "With OCL_ICD_ENABLE_TRACE set to 1, Khronos's loader tells a program why.");
}

static void rule_no_drivers(struct report *report)
{
    if (has_visible_driver(report))
        return;
    struct finding *added = finding_add(report, CODE_NO_DRIVERS, SEVERITY_ERROR, VENDORS_PATH,
                                        "the loader finds no OpenCL driver, so programs get error "
                                        "-1001 (CL_PLATFORM_NOT_FOUND_KHR)");
    added->evidence = xstrdup("it has none from an adapter, nor from the Vendors key");
    windows_advise_install(report, added, PACKAGE_NONE, false);
}

void rules_for_windows_registration(struct report *report)
{
    static const char *const variables[] = {"OCL_ICD_FILENAMES", "OPENCL_LAYERS",
                                            "OCL_ICD_VENDORS"};
    const struct host *host = &report->host;
    rule_no_drivers(report);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        rule_variable(report, variables[i]);
    EACH (ignored, host->ignored_icds, host->ignored_count)
        rule_ignored(report, ignored);
    const bool is_old = rule_old_loader(report, &host->loader);
    EACH (other, host->loaders, host->loader_count)
        rule_old_loader(report, other);
    EACH_DRIVER (driver, report)
        if (!driver_is_visible(driver) && driver_outcome(driver) == OUTCOME_OK &&
            !(is_old && is_outside_vendors_key(driver)) &&
            !(driver->source == DRIVER_FROM_FILENAMES &&
              finding_with_code(report, CODE_VARIABLE_IGNORED)))
            rule_unseen(report, driver);
}
