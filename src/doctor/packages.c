/* What is installed, and the fixes that install something where that can be done. */
#include "doctor/fixes.h"

#include "base/shell.h"
#include "doctor/gpus.h"
#include "doctor/windows/windows.h"

/* A package manager, and its names for the packages. */
static const struct distribution {
    const char *ids;
    const char *install;
    const char *reinstall;
    const char *find_file;
    const char *packages[PACKAGE_COUNT];
} distributions[] = {
    {"ubuntu",
     "apt install",
     "apt install --reinstall",
     "apt-file search",
     {NULL, "ocl-icd-libopencl1", "pocl-opencl-icd", "mesa-opencl-icd", "intel-opencl-icd",
      "mesa-opencl-icd", NULL, "binutils"}},
    {"debian",
     "apt install",
     "apt install --reinstall",
     "apt-file search",
     {NULL, "ocl-icd-libopencl1", "pocl-opencl-icd", "mesa-opencl-icd", "intel-opencl-icd",
      "mesa-opencl-icd", "nvidia-opencl-icd", "binutils"}},
    {"fedora rhel centos",
     "dnf install",
     "dnf reinstall",
     "dnf provides",
     {NULL, "ocl-icd", "pocl", "mesa-libOpenCL", "intel-opencl", "rocm-opencl",
      "xorg-x11-drv-nvidia-cuda", "binutils"}},
    {"arch",
     "pacman -S",
     "pacman -S",
     "pacman -F",
     {NULL, "ocl-icd", "pocl", "opencl-mesa", "intel-compute-runtime", "rocm-opencl-runtime",
      "opencl-nvidia", "binutils"}},
    {"suse opensuse sles",
     "zypper install",
     "zypper install --force",
     "zypper search --provides",
     {NULL, "libOpenCL1", "pocl", "Mesa-libRusticlOpenCL", "intel-opencl", "Mesa-libRusticlOpenCL",
      "nvidia-compute-G06", "binutils"}},
    {"alpine",
     "apk add",
     "apk fix",
     "apk search",
     {NULL, "opencl-icd-loader", NULL, "mesa-rusticl", "mesa-rusticl", "mesa-rusticl", NULL,
      "binutils"}},
};

static const struct distribution termux = {
    "termux",
    "pkg install",
    "pkg reinstall",
    NULL,
    {[PACKAGE_LOADER] = "ocl-icd", [PACKAGE_LINKER] = "binutils"}};

/* Attributes of nixpkgs. */
static const char *const nix_packages[PACKAGE_COUNT] = {
    NULL, NULL, "pocl", "mesa.opencl", "intel-compute-runtime", "rocmPackages.clr.icd", NULL};

static const char *const descriptions[PACKAGE_COUNT] = {
    "the driver",
    "an OpenCL ICD loader, such as ocl-icd",
    "PoCL, the OpenCL driver for CPUs",
    "Mesa's OpenCL driver, rusticl",
    "Intel's compute runtime",
    "AMD's ROCm OpenCL runtime",
    "NVIDIA's driver with its OpenCL library",
    "the linker, ld, from binutils",
};

static const struct distribution *distribution_of(const struct report *report)
{
    if (runs_in(report, HOST_TERMUX))
        return &termux;
    EACH (id, report->host.distribution.items, report->host.distribution.count)
        for (size_t i = 0; i < COUNT_OF(distributions); i++)
            if (has_word(distributions[i].ids, *id))
                return &distributions[i];
    return NULL;
}

bool is_installed(const struct report *report, enum package package)
{
    if (package == PACKAGE_NONE)
        return false;
    EACH_DRIVER (driver, report)
        if (library_package(driver->library) == package && !driver_lacks_library(driver))
            return true;
    EACH (library, report->host.libraries, report->host.library_count)
        if (library_package(library->path) == package)
            return true;
    return false;
}

enum package package_here(const struct report *report, enum package package)
{
    const struct distribution *distribution = distribution_of(report);
    const char *name = distribution ? distribution->packages[package] : NULL;
    return name && equal(distribution->packages[PACKAGE_MESA], name) ? PACKAGE_MESA : package;
}

static void advise_nixos(struct finding *finding, enum package package, bool again)
{
    if (again)
        advise(finding, "Update the system with nixos-rebuild.");
    else if (package == PACKAGE_NVIDIA)
        advise(finding, "Add \"nvidia\" to services.xserver.videoDrivers, then rebuild.");
    else if (package == PACKAGE_LINKER)
        advise(finding, "Add binutils to environment.systemPackages, then rebuild.");
    else if (package == PACKAGE_LOADER)
        advise(finding, "Name the libOpenCL.so.1 of nixpkgs' ocl-icd with --loader.");
    else
        advise(finding, "Add %s to hardware.graphics.extraPackages, then rebuild.",
               nix_packages[package] ? nix_packages[package] : descriptions[package]);
}

static void fix_with_manager(const struct report *report, struct finding *finding,
                             enum package package, bool again)
{
    const struct distribution *distribution = distribution_of(report);
    if (distribution && distribution->packages[package])
        fix_with(finding, "%s%s %s", sudo(report),
                 again ? distribution->reinstall : distribution->install,
                 distribution->packages[package]);
    /* The package's name there holds the driver's version, which this tool picks. */
    else if (distribution && package == PACKAGE_NVIDIA && equal(distribution->ids, "ubuntu"))
        fix_with(finding, "%subuntu-drivers install", sudo(report));
    advise(finding, "%s %s.", again ? "Reinstall" : "Install", descriptions[package]);
}

void fix_install(const struct report *report, struct finding *finding, enum package package,
                 bool again)
{
    const enum package offered = package_here(report, package);
    if (ON_WINDOWS) {
        windows_advise_install(report, finding, package, again);
    } else if (again && offered != package) {
        /* The distribution's package would not bring back what came from elsewhere. */
        advise(finding, "Reinstall %s, from where it came.", descriptions[package]);
    } else if (!again && is_installed(report, offered)) {
        advise(finding, "This machine already has %s; what it prints under -v may tell more.",
               descriptions[offered]);
    } else if (package == PACKAGE_NVIDIA && report->host.is_container) {
        advise(finding, "NVIDIA's libraries must be the host's, which the runtime mounts.");
        fix_pass_gpu(report, finding, VENDOR_NVIDIA);
    } else if (runs_in(report, HOST_NIXOS) && !is_enclosed(report)) {
        advise_nixos(finding, package, again);
    } else if (!system_is_changeable(report)) {
        advise(finding, "%s %s, %s.", again ? "Update" : "Add", descriptions[offered],
               where_changes_go(report));
    } else {
        fix_with_manager(report, finding, offered, again);
    }
}

void fix_find_package(const struct report *report, struct finding *finding, const char *file)
{
    if (ON_WINDOWS) {
        windows_advise_dependency(finding, file);
        return;
    }
    if (!system_is_changeable(report)) {
        advise(finding, "Add the package that provides %s %s.", file, where_changes_go(report));
        return;
    }
    const struct distribution *distribution = distribution_of(report);
    const char *command = distribution ? distribution->find_file : NULL;
    AUTO_FREE char *quoted = shell_pasteable(file);
    if (command)
        fix_with(finding, "%s %s", command, quoted);
    advise(finding, "Install the package that provides %s%s.", file,
           command ? "; this command names it" : "");
}
