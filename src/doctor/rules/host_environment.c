/* Places where the usual drivers are out of reach. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "os/file.h"

static bool lacks_driver(const struct report *report)
{
    return gpu_with_blocker(report, BLOCKER_NO_DRIVER) ||
           (!has_visible_device(report) && !any_gpu_is_missing(report));
}

static void rule_sandbox(struct report *report)
{
    if (!in_sandbox(report) || !loader_works(&report->host.loader) || !lacks_driver(report))
        return;
    const char *kind = runs_in(report, HOST_FLATPAK) ? "Flatpak" : "Snap";
    struct finding *added =
        finding_add(report, CODE_SANDBOXED, SEVERITY_WARNING, kind,
                    "this is a %s sandbox, which does not load the host's OpenCL drivers", kind);
    AUTO_FREE char *outside = list_join(&report->host.outside_icds, ", ");
    added->evidence =
        xformat("the application is %s%s%s", string_or(report->host.application, "not named"),
                *outside ? "; the host has " : "", outside);
    advise(added, "A driver has to come with the application or its runtime; the host's packages "
                  "change nothing here. To use the host's drivers, take a build of the "
                  "application that runs outside the sandbox.");
}

static bool is_in_use(const struct report *report, const char *library)
{
    const struct loader *loader = &report->host.loader;
    return is_visible_driver(report, library) || same_file(library, loader->path) ||
           contains(loader->error, library);
}

/* A driver below egl/ needs the vendor's other libraries, which lie above that directory. */
static char *vendor_directory_of(const char *library)
{
    const char *below = strstr(library, "/egl/");
    return xstrndup(library, (size_t)((below ? below + 1 : path_base(library)) - library));
}

static void rule_vendor_library(struct report *report)
{
    const char *library = report->host.vendor_library;
    /* The GPU is on no bus that could show it missing, and a CPU's device does not replace it. */
    if (!library || has_gpu_device(report) || is_in_use(report, library))
        return;
    struct finding *added = finding_add(
        report, CODE_VENDOR_LIBRARY_UNUSED, SEVERITY_WARNING, library,
        "Android's OpenCL driver is %s, which programs load in place of a loader", library);
    added->evidence = xformat("the loader is %s", string_or(report->host.loader.path, "missing"));
    AUTO_FREE char *directory = vendor_directory_of(library);
    AUTO_FREE char *quoted_directory = shell_pasteable(directory);
    AUTO_FREE char *quoted = shell_pasteable(library);
    advise(added, "Name it with --loader. Other programs need %s first in LD_LIBRARY_PATH.",
           equal(path_base(library), "libOpenCL.so")
               ? "its directory"
               : "a link to it named libOpenCL.so, in a directory that comes");
    fix_with(added, "LD_LIBRARY_PATH=%s clprobe doctor --loader %s", quoted_directory, quoted);
}

void rules_for_host_environment(struct report *report)
{
    rule_sandbox(report);
    rule_vendor_library(report);
}
