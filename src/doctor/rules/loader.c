/* What stands between a program and its drivers: the loader and the .icd files. */
#include "doctor/rules/rules.h"

#include "os/file.h"
#include "os/registry.h"

static void rule_worker(struct report *report, const char *error)
{
    struct finding *added =
        finding_add(report, CODE_WORKER_FAILED, SEVERITY_ERROR, "clprobe",
                    "clprobe cannot start a worker process, so it knows nothing about OpenCL "
                    "on this machine: %s",
                    error);
    added->evidence = copy_string(error);
    advise(added, "clprobe executes its own file again. Start it directly, from a place where "
                  "programs may be executed, and check the limits on processes and open files.");
}

static const char *installed_loader(const struct report *report)
{
    return report->host.loader_count ? report->host.loaders[0].path : NULL;
}

/* A loader that does not even open cannot tell its path. */
static void rule_loader_fault(struct report *report, const struct loader *loader, bool in_use)
{
    const char *name = string_or(loader->path, string_or(loader->requested, "libOpenCL"));
    const char *likely = path_has_directory(name) ? NULL : installed_loader(report);
    AUTO(text_free) struct text what = {0};
    verdict_describe_fault(&what, &loader->verdict);
    struct finding *added = finding_add(
        report, CODE_LOADER_BROKEN, in_use ? SEVERITY_ERROR : SEVERITY_WARNING, name,
        "the %sloader %s%s%s%s %s", in_use ? "" : "other ", name, likely ? " (probably " : "",
        likely ? likely : "", likely ? ")" : "", what.data);
    added->evidence = xformat("it %s", what.data);
    advise_on_timeout(added, &loader->verdict);
    advise(added, in_use ? "Replace that library, or try another loader with --loader."
                         : "Programs that get this loader fail; replace or remove it.");
}

static void rule_no_loader(struct report *report, const struct loader *loader)
{
    struct finding *added = finding_add(report, CODE_NO_LOADER, SEVERITY_ERROR, "the ICD loader",
                                        "the OpenCL ICD loader cannot be loaded: %s",
                                        string_or(loader->error, "no detail"));
    added->evidence = copy_string(loader->error);
    const char *installed = installed_loader(report);
    if (ON_WINDOWS)
        advise(added, "Programs that need OpenCL.dll, which comes with a GPU's driver, exit with "
                      "0xc0000135.");
    if (installed && ON_WINDOWS)
        advise(added, "There is another loader at %s, which --loader can name.", installed);
    if (installed && !ON_WINDOWS)
        advise(added,
               "There is a loader at %s. Name it with --loader; other programs need its directory "
               "in LD_LIBRARY_PATH unless the system searches it.",
               installed);
    else
        fix_install(report, added, PACKAGE_LOADER, false);
}

/* Splitting the list and joining it again leaves out the empty names. */
static void fix_filenames(const struct report *report, struct finding *added)
{
    AUTO(list_free) struct list names = {0};
    path_list_split(&names, host_variable(report, "OCL_ICD_FILENAMES"));
    AUTO_FREE char *joined = path_list_join(&names);
    fix_set_variable(added, "OCL_ICD_FILENAMES", joined);
}

/* The file is a link without a target, or only a name in OCL_ICD_VENDORS. */
static void rule_absent_file(struct report *report, const struct driver *driver)
{
    const bool in_directory = report->host.vendor_directory;
    struct finding *added =
        driver_finding(report, driver, CODE_ICD_MALFORMED, SEVERITY_ERROR,
                       in_directory ? "%s is a link to a file that does not exist"
                                    : "OCL_ICD_VENDORS names %s, which does not exist",
                       driver->icd);
    added->evidence = copy_string(driver->verdict.detail);
    if (in_directory)
        fix_disable(report, added, driver);
    else
        fix_unset(added, "OCL_ICD_VENDORS");
}

static void rule_malformed(struct report *report, const struct driver *driver)
{
    const char *icd = driver->icd;
    const char *detail = driver->verdict.detail;
    struct finding *added = driver_finding(
        report, driver, CODE_ICD_MALFORMED, SEVERITY_ERROR, "%s is malformed, so %s: %s",
        icd ? driver_label(driver) : "OCL_ICD_FILENAMES",
        driver->hangs_loader && driver_is_visible(driver) ? "programs can hang in the loader"
                                                          : "the loader loses its driver",
        detail);
    added->evidence = copy_string(detail);
    if (!icd)
        fix_filenames(report, added);
    else if (driver_is_forbidden(driver))
        fix_command(report, added, "chmod a+r", icd, NULL);
    else if (driver->library)
        fix_rewrite_icd(report, added, icd, driver->library);
    else
        fix_disable(report, added, driver);
}

/* Workers that load their drivers directly have neither the loader nor its layers in them. */
static void rule_through_loader(struct report *report, const struct joint_trial *trial)
{
    const struct host *host = &report->host;
    const bool has_layers = host->application_layers.count;
    AUTO_FREE char *layers = list_join(&host->application_layers, ", ");
    AUTO(text_free) struct text what = {0};
    if (trial->failure)
        text_format(&what, "device %s does not compute: %s", trial->lost.items[0], trial->failure);
    else
        verdict_describe_fault(&what, &trial->verdict);
    struct finding *added =
        finding_add(report, has_layers ? CODE_LAYER_BROKEN : CODE_LOADER_BROKEN, SEVERITY_ERROR,
                    host->loader.path,
                    "no driver fails alone, but through the loader%s%s, as programs use it, %s%s",
                    has_layers ? " and the layers " : "", layers,
                    trial->failure ? "" : "the process ", what.data);
    added->evidence = xformat("the loader is %s", host->loader.path);
    advise_on_timeout(added, &trial->verdict);
    advise(
        added,
        has_layers
            ? "Try without the layers, which HKLM\\" LAYERS_KEY " and OPENCL_LAYERS name."
            : "Reinstall the GPU's driver, which brings the loader, or try another with --loader.");
}

void rules_for_loader(struct report *report)
{
    const struct loader *loader = &report->host.loader;
    if (loader->worker_error)
        rule_worker(report, loader->worker_error);
    else if (outcome_is_fault(loader->verdict.outcome))
        rule_loader_fault(report, loader, true);
    else if (!loader->path)
        rule_no_loader(report, loader);
    if (joint_trial_went_wrong(report->host.through_loader))
        rule_through_loader(report, report->host.through_loader);
    EACH_DRIVER (driver, report) {
        if (driver->cause != CODE_ICD_MALFORMED)
            continue;
        if (driver->icd && !path_exists(driver->icd) && !driver_is_forbidden(driver))
            rule_absent_file(report, driver);
        else
            rule_malformed(report, driver);
    }
}

static void note_framework(struct report *report, const struct driver *driver)
{
    struct finding *added =
        driver_finding(report, driver, CODE_LOADERS_DISAGREE, SEVERITY_NOTE,
                       "a program gets either Apple's devices or the other drivers', by whether it "
                       "is linked to the framework or to %s",
                       report->host.loader.path);
    added->evidence = xstrdup("the framework is no ICD, and loads none");
    advise(added, "Link the program to the one whose devices it should get.");
}

void rules_for_other_loaders(struct report *report)
{
    EACH (loader, report->host.loaders, report->host.loader_count)
        if (outcome_is_fault(loader->verdict.outcome))
            rule_loader_fault(report, loader, false);
    EACH_DRIVER (driver, report) {
        if (driver->source == DRIVER_FROM_FRAMEWORK)
            note_framework(report, driver);
        if (!driver->flaw)
            continue;
        struct finding *added =
            driver_finding(report, driver, CODE_ICD_MALFORMED, SEVERITY_WARNING,
                           "%s has more than one line; this loader reads only the first, "
                           "but the Khronos loader and CUDA's lose its driver",
                           driver_label(driver));
        added->evidence = copy_string(driver->flaw);
        fix_rewrite_icd(report, added, driver->icd, driver->library);
    }
}
