/* Display adapters that are no OpenCL device. */
#include "base/path.h"
#include "base/shell.h"
#include "doctor/rules/rules.h"
#include "doctor/windows/windows.h"

/* NULL unless a driver of that name is registered, and its file is there. */
static const struct driver *driver_like(const struct report *report, const char *library)
{
    EACH_DRIVER (driver, report)
        if (library && driver->library && !driver_lacks_library(driver) &&
            equal_nocase(path_base(driver->library), path_base(library)))
            return driver;
    return NULL;
}

/* Whether another finding tells why the adapter's driver is of no use. */
static bool has_broken_driver(const struct report *report, const struct gpu *gpu)
{
    EACH_DRIVER (driver, report)
        if (!driver_is_sound(driver) && driver->library &&
            (paths_are_equal(driver->library, string_or(gpu->registered_library, "")) ||
             driver == driver_like(report, gpu->installed_library)))
            return true;
    return false;
}

static struct finding *add_disabled(struct report *report, const struct gpu *gpu)
{
    struct finding *added = finding_add(
        report, CODE_ADAPTER_DISABLED, has_gpu_device(report) ? SEVERITY_NOTE : SEVERITY_WARNING,
        gpu->address, "%s is disabled, so its driver offers no device", gpu->name);
    AUTO_FREE char *instance = powershell_pasteable(gpu->instance);
    advise(added, "Enable it in Device Manager, unless it is off on purpose.");
    advise_elevation(report, added);
    fix_with(added, "Enable-PnpDevice -InstanceId %s", instance);
    return added;
}

static struct finding *add_unregistered(struct report *report, const struct gpu *gpu,
                                        enum package package)
{
    struct finding *added =
        finding_add(report, CODE_DRIVER_UNREGISTERED, SEVERITY_WARNING, gpu->installed_library,
                    "%s, the OpenCL driver of %s, is registered neither with its adapter nor in "
                    "the Vendors key",
                    gpu->installed_library, gpu->name);
    windows_advise_install(report, added, package, true);
    advise(added, "Failing that, this registers it, but has to be redone after each update.");
    windows_fix_register(report, added, gpu->installed_library);
    return added;
}

static struct finding *add_without_driver(struct report *report, const struct gpu *gpu,
                                          enum package package)
{
    const bool is_registered =
        gpu->registered_library || driver_like(report, gpu->installed_library);
    struct finding *added =
        finding_add(report, CODE_GPU_WITHOUT_DRIVER, SEVERITY_WARNING, gpu->address,
                    "%s is no OpenCL device: %s", gpu->name,
                    gpu->awaits_restart ? "its driver waits for Windows to restart"
                    : is_registered     ? "its OpenCL driver does not offer it"
                                        : "its driver has brought no OpenCL driver");
    if (gpu->awaits_restart)
        advise(added, "Restart Windows.");
    else
        windows_advise_install(report, added, package, is_registered);
    return added;
}

static void rule_adapter(struct report *report, const struct gpu *gpu, enum package package)
{
    struct finding *added = NULL;
    if (gpu->is_disabled)
        added = add_disabled(report, gpu);
    else if (gpu->installed_library && !gpu->registered_library &&
             !driver_like(report, gpu->installed_library))
        added = add_unregistered(report, gpu, package);
    else if (!gpu->matched_by && !has_broken_driver(report, gpu) &&
             !hiding_variable(report, family_of(report, gpu)))
        added = add_without_driver(report, gpu, package);
    if (added)
        added->evidence = xformat("the adapter is %s; its " ADAPTER_VALUE " is %s", gpu->instance,
                                  string_or(gpu->registered_library, "not set"));
}

void rules_for_adapters(struct report *report)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        if (family_of(report, gpu))
            rule_adapter(report, gpu, family_of(report, gpu)->package);
}
