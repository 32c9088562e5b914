/* What stands between a program and its drivers: the loader and the .icd files. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "os/file.h"

static void rule_worker(struct report *report, const char *error)
{
    js *added = finding(report, "worker-failed", "error", "clprobe",
                        "clprobe cannot start a worker process, so it knows nothing about OpenCL "
                        "on this machine: %s",
                        error);
    js_set_text(added, "evidence", error);
    advise(added, "clprobe executes its own file again. Start it directly, from a place where "
                  "programs may be executed, and check the limits on processes and open files.");
}

/* One that does not even open cannot tell its path. */
static void rule_loader_fault(struct report *report, const js *loader, bool in_use)
{
    const char *name = js_text_or(loader, "path", js_text_or(loader, "requested", "libOpenCL"));
    const char *likely =
        strchr(name, '/') ? NULL : js_text(js_at(host_fact(report, "loaders"), 0), "path");
    struct text what = {0};
    describe_fault(&what, loader);
    js *added =
        finding(report, "loader-broken", in_use ? "error" : "warning", name,
                "the %sloader %s%s%s%s %s", in_use ? "" : "other ", name,
                likely ? " (probably " : "", likely ? likely : "", likely ? ")" : "", what.data);
    js_set(added, "evidence", js_format("it %s", what.data));
    advise_on_timeout(added, loader);
    advise(added, in_use ? "Replace that library, or try another loader with --loader."
                         : "Programs that get this loader fail; replace or remove it.");
    text_free(&what);
}

static void rule_no_loader(struct report *report, const js *loader)
{
    js *added = finding(report, "no-loader", "error", "the ICD loader",
                        "the OpenCL ICD loader cannot be loaded: %s",
                        js_text_or(loader, "error", "no detail"));
    js_set_text(added, "evidence", js_text(loader, "error"));
    const char *installed = js_text(js_at(host_fact(report, "loaders"), 0), "path");
    if (installed)
        advise(added,
               "There is a loader at %s. Name it with --loader; other programs need its directory "
               "in LD_LIBRARY_PATH unless the system searches it.",
               installed);
    else
        fix_install(report, added, PACKAGE_LOADER, false);
}

static void fix_filenames(const struct report *report, js *added)
{
    struct list names = {0};
    list_split(&names, host_variable(report, "OCL_ICD_FILENAMES"), ":");
    char *joined = list_join(&names, ":");
    char *quoted = shell_pasteable(joined);
    fix_with(added, "export OCL_ICD_FILENAMES=%s", quoted);
    free(quoted);
    free(joined);
    list_free(&names);
}

/* A link without a target, or a name in OCL_ICD_VENDORS. */
static void rule_absent_file(struct report *report, size_t index, const js *driver)
{
    const char *icd = js_text(driver, "icd");
    const bool in_directory = host_fact(report, "vendor_directory");
    js *added = driver_finding(report, index, "icd-malformed", "error",
                               in_directory ? "%s is a link to a file that does not exist"
                                            : "OCL_ICD_VENDORS names %s, which does not exist",
                               icd);
    js_set_text(added, "evidence", js_text(driver, "detail"));
    if (in_directory)
        fix_disable(report, added, driver);
    else
        fix_with(added, "unset OCL_ICD_VENDORS");
}

static void rule_malformed(struct report *report, size_t index, const js *driver)
{
    const char *icd = js_text(driver, "icd");
    const char *detail = js_text_or(driver, "detail", "");
    js *added =
        driver_finding(report, index, "icd-malformed", "error", "%s is malformed, so %s: %s",
                       icd ? driver_label(driver) : "OCL_ICD_FILENAMES",
                       js_flag(driver, "hangs_loader") && js_flag(driver, "visible")
                           ? "programs can hang in the loader"
                           : "the loader loses its driver",
                       detail);
    js_set_text(added, "evidence", detail);
    if (!icd)
        fix_filenames(report, added);
    else if (contains(detail, "Permission denied"))
        fix_command(report, added, "chmod a+r", icd, NULL);
    else if (js_text(driver, "library"))
        fix_rewrite_icd(report, added, icd, js_text(driver, "library"));
    else
        fix_disable(report, added, driver);
}

void rules_for_loader(struct report *report)
{
    const js *loader = host_fact(report, "loader");
    if (js_text(loader, "worker_error"))
        rule_worker(report, js_text(loader, "worker_error"));
    else if (is_fault(loader))
        rule_loader_fault(report, loader, true);
    else if (!js_text(loader, "path"))
        rule_no_loader(report, loader);
    JS_EACH (driver, js_get(report->json, "drivers")) {
        if (!js_is(driver, "cause", "icd-malformed"))
            continue;
        if (js_text(driver, "icd") && !path_exists(js_text(driver, "icd")) &&
            !contains(js_text(driver, "detail"), "Permission denied"))
            rule_absent_file(report, driver_index, driver);
        else
            rule_malformed(report, driver_index, driver);
    }
}

void rules_for_other_loaders(struct report *report)
{
    JS_EACH (loader, host_fact(report, "loaders"))
        if (is_fault(loader))
            rule_loader_fault(report, loader, false);
    JS_EACH (driver, js_get(report->json, "drivers")) {
        if (!js_text(driver, "flaw"))
            continue;
        js *added = driver_finding(report, driver_index, "icd-malformed", "warning",
                                   "%s has more than one line; this loader reads only the first, "
                                   "but the Khronos loader and CUDA's lose its driver",
                                   driver_label(driver));
        js_set_text(added, "evidence", js_text(driver, "flaw"));
        fix_rewrite_icd(report, added, js_text_or(driver, "icd", ""),
                        js_text_or(driver, "library", ""));
    }
}
