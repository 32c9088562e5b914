#include "doctor/facts.h"

#include "os/file.h"
#include "os/registry.h"

struct finding *driver_finding(struct report *report, const struct driver *driver,
                               enum problem_code code, enum severity severity, const char *format,
                               ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    const char *subject = string_or(driver->icd, string_or(driver->library, driver_label(driver)));
    const bool is_error = severity == SEVERITY_ERROR;
    struct finding *added =
        is_error && !driver_is_visible(driver)
            ? finding_add(report, code, SEVERITY_WARNING, subject,
                          "this loader never loads %s, but for programs with another loader, %s",
                          driver_label(driver), message)
            : finding_add(report, code,
                          is_error && driver->selected == ANSWER_NO ? SEVERITY_WARNING : severity,
                          subject, "%s", message);
    added->driver = (struct known_number){true, driver->index};
    return added;
}

void add_reason(struct finding *finding, const char *reason)
{
    AUTO_FREE char *start = finding->message;
    finding->message = xformat("%s: %s", start, reason);
}

const struct driver *driver_of_finding(const struct report *report, const struct finding *finding)
{
    return finding->driver.known ? report_driver(report, (size_t)finding->driver.value) : NULL;
}

const char *host_variable(const struct report *report, const char *name)
{
    return map_text(&report->host.variables, name);
}

bool has_visible_driver(const struct report *report)
{
    EACH_DRIVER (driver, report)
        if (driver_is_visible(driver))
            return true;
    return false;
}

bool is_visible_driver(const struct report *report, const char *library)
{
    EACH_DRIVER (driver, report)
        if (driver_is_visible(driver) && same_file(driver->path, library))
            return true;
    return false;
}

bool has_visible_device(const struct report *report)
{
    JS_EACH (platform, report_platforms(report))
        if (driver_is_visible(platform_driver(report, platform)) &&
            js_count(platform_devices(platform)))
            return true;
    return false;
}

const struct run *first_failed_run(const struct report *report, const struct driver *driver)
{
    EACH (run, report->runs->items, report->runs->count)
        if (!run_is_ok(run) && report_device(report, run->device).driver == driver)
            return run;
    return NULL;
}

bool driver_works(const struct report *report, const struct driver *driver)
{
    JS_EACH (platform, report_platforms(report))
        if (platform_driver(report, platform) == driver && js_count(platform_devices(platform)))
            return !driver_has_faulted(driver) && !first_failed_run(report, driver);
    return false;
}

const struct driver *first_layers_victim(const struct report *report)
{
    EACH_DRIVER (driver, report)
        if (driver->with_layers)
            return driver;
    return NULL;
}

bool driver_lacks_library(const struct driver *driver)
{
    return driver->cause == CODE_LIBRARY_MISSING || driver->cause == CODE_WRONG_ARCHITECTURE;
}

bool driver_is_forbidden(const struct driver *driver)
{
    return contains(driver->verdict.detail, "Permission denied");
}

bool driver_is_of_pack(const struct driver *driver)
{
    return equal_nocase(driver_label(driver), PACK_LIBRARY);
}

bool runs_in(const struct report *report, enum host_kind kind)
{
    EACH (own, report->host.kinds, report->host.kind_count)
        if (*own == kind)
            return true;
    return false;
}

bool in_sandbox(const struct report *report)
{
    return runs_in(report, HOST_FLATPAK) || runs_in(report, HOST_SNAP);
}

bool is_enclosed(const struct report *report)
{
    return report->host.is_container || in_sandbox(report);
}

bool system_is_changeable(const struct report *report)
{
    const struct host *host = &report->host;
    if (in_sandbox(report) || runs_in(report, HOST_NIXOS) ||
        (host->is_container && host->is_read_only))
        return false;
    /* Apptainer lets no process gain rights, so sudo does not work there. */
    return !runs_in(report, HOST_APPTAINER) || host->is_superuser;
}

const char *where_changes_go(const struct report *report)
{
    if (in_sandbox(report))
        return "where the application is packaged, since the sandbox is read-only";
    return report->host.is_container
               ? "where the image is built, since it cannot be changed from inside"
               : "through configuration.nix";
}
