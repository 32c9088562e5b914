#include "doctor/fixes.h"

#include "base/shell.h"
#include "doctor/gpus.h"
#include "doctor/windows/windows.h"

void advise_elevation(const struct report *report, struct finding *finding)
{
    if (!report->host.is_superuser)
        advise(finding, "The command needs a PowerShell that runs as administrator.");
}

/* reg.exe also makes the key, and changes no other value in it. */
static void fix_value(const struct report *report, struct finding *finding, const char *library,
                      int number)
{
    AUTO_FREE char *name = powershell_pasteable(library);
    advise_elevation(report, finding);
    fix_with(finding, "reg add HKLM\\" VENDORS_KEY " /v %s /t REG_DWORD /d %d /f /reg:64", name,
             number);
}

void windows_fix_register(const struct report *report, struct finding *finding, const char *library)
{
    fix_value(report, finding, library, 0);
}

void windows_fix_disable(const struct report *report, struct finding *finding,
                         const struct driver *driver)
{
    if (driver_is_of_pack(driver)) {
        advise(finding, "This removes the pack, which only GPUs without an OpenCL driver of their "
                        "own need. The Microsoft Store has it.");
        fix_with(finding, "Get-AppxPackage " PACK_NAME " | Remove-AppxPackage");
    } else if (driver->source == DRIVER_FROM_REGISTRY) {
        advise(finding, "With 1 in place of 0, loaders pass over the entry.");
        fix_value(report, finding, driver->library, 1);
    } else {
        windows_advise_install(report, finding, library_package(driver->library), true);
    }
}

static const char *maker_of(enum package package)
{
    return package == PACKAGE_NVIDIA  ? "NVIDIA"
           : package == PACKAGE_AMD   ? "AMD"
           : package == PACKAGE_INTEL ? "Intel"
                                      : NULL;
}

void windows_advise_install(const struct report *report, struct finding *finding,
                            enum package package, bool again)
{
    AUTO(list_free) struct list makers = {0};
    if (maker_of(package))
        list_add(&makers, maker_of(package));
    EACH (gpu, report->host.gpus, report->host.gpu_count) {
        const struct gpu_family *family = family_of(report, gpu);
        if (!again && !maker_of(package) && family && maker_of(family->package))
            list_add_once(&makers, maker_of(family->package));
    }
    AUTO_FREE char *names = list_join(&makers, " or ");
    if (again)
        advise(finding, "Update or reinstall the driver, with the installer from %s.",
               makers.count ? names : "its maker");
    else
        advise(finding,
               "Install the GPU's driver from %s, since the one from Windows Update can lack "
               "OpenCL.%s",
               makers.count ? names : "its maker",
               makers.count ? "" : " Without a GPU, install Intel's CPU Runtime for OpenCL.");
}

void windows_advise_dependency(struct finding *finding, const char *file)
{
    if (starts_with_nocase(file, "vcruntime140") || starts_with_nocase(file, "msvcp140"))
        advise(finding, "Install Microsoft's Visual C++ Redistributable for x64.");
    else
        advise(finding, "Reinstall the driver, or put the directory of %s on the PATH.", file);
}
