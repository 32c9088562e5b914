/* Places where the usual drivers are out of reach. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "doctor/gpu_blockers.h"
#include "doctor/linux/host_environment.h"
#include "os/file.h"

static bool lacks_driver(const struct report *report)
{
    return gpu_with_blocker(report, BLOCKER_NO_DRIVER) ||
           (!count_devices(report, true) && !any_gpu_is_missing(report));
}

static void rule_sandbox(struct report *report)
{
    if (!in_sandbox(report) || !loader_works(host_fact(report, "loader")) || !lacks_driver(report))
        return;
    const char *kind = runs_in(report, HOST_FLATPAK) ? "Flatpak" : "Snap";
    js *added =
        finding(report, "sandboxed", "warning", kind,
                "this is a %s sandbox, which does not load the host's OpenCL drivers", kind);
    struct text evidence = {0};
    text_format(&evidence, "the application is %s",
                js_text_or(js_get(report->json, "host"), "application", "not named"));
    if (js_count(host_fact(report, "outside_icds"))) {
        text_put(&evidence, "; the host has ");
        js_join(&evidence, host_fact(report, "outside_icds"), ", ");
    }
    js_set_text(added, "evidence", evidence.data);
    text_free(&evidence);
    advise(added, "A driver has to come with the application or its runtime; the host's packages "
                  "change nothing here. To use the host's drivers, take a build of the "
                  "application that runs outside the sandbox.");
}

static bool is_in_use(const struct report *report, const char *library)
{
    const js *loader = host_fact(report, "loader");
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (js_flag(driver, "visible") && same_file(library, js_text(driver, "path")))
            return true;
    return same_file(library, js_text(loader, "path")) ||
           contains(js_text(loader, "error"), library);
}

/* A driver below egl/ needs the vendor's other libraries, which lie above that directory. */
static char *vendor_directory_of(const char *library)
{
    const char *below = strstr(library, "/egl/");
    return xstrndup(library, (size_t)((below ? below + 1 : path_base(library)) - library));
}

static void rule_vendor_library(struct report *report)
{
    const char *library = js_as_text(host_fact(report, "vendor_library"));
    /* The GPU is on no bus that could show it missing, and a CPU's device does not replace it. */
    if (!library || has_gpu_device(report) || is_in_use(report, library))
        return;
    js *added =
        finding(report, "vendor-library-unused", "warning", library,
                "Android's OpenCL driver is %s, which programs load in place of a loader", library);
    js_set(
        added, "evidence",
        js_format("the loader is %s", js_text_or(host_fact(report, "loader"), "path", "missing")));
    char *directory = vendor_directory_of(library);
    char *quoted_directory = shell_pasteable(directory);
    char *quoted = shell_pasteable(library);
    advise(added, "Name it with --loader. Other programs need %s first in LD_LIBRARY_PATH.",
           equal(path_base(library), "libOpenCL.so")
               ? "its directory"
               : "a link to it named libOpenCL.so, in a directory that comes");
    fix_with(added, "LD_LIBRARY_PATH=%s clprobe doctor --loader %s", quoted_directory, quoted);
    free(quoted);
    free(quoted_directory);
    free(directory);
}

void rules_for_host_environment(struct report *report)
{
    rule_sandbox(report);
    rule_vendor_library(report);
}
