/* Drivers and loaders that work alone, and not with each other or in a C++ program. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "device/loader.h"
#include "os/file.h"

static void describe_loss(struct text *text, const struct report *report,
                          const struct joint_trial *trial)
{
    if (outcome_is_fault(trial->verdict.outcome)) {
        text_put(text, "programs lose every device, since the process ");
        verdict_describe_fault(text, &trial->verdict);
        return;
    }
    text_put(text, "programs lose");
    EACH (id, trial->lost.items, trial->lost.count)
        text_format(text, "%s device %s (%s)", id == trial->lost.items ? "" : ",", *id,
                    name_of(report_device(report, *id).entry));
    if (trial->failure)
        text_format(text, ", which is listed but does not compute: %s", trial->failure);
}

/* For a trial that went wrong: the driver that loses a device, or else the one loaded last. */
static const struct driver *victim_of(const struct report *report, const struct joint_trial *trial)
{
    return outcome_is_fault(trial->verdict.outcome)
               ? report_driver(report, trial->drivers[trial->driver_count - 1])
               : report_device(report, trial->lost.items[0]).driver;
}

static void add_conflict(struct report *report, const struct joint_trial *trial, const char *others)
{
    const struct driver *victim = victim_of(report, trial);
    AUTO(text_free) struct text loss = {0};
    describe_loss(&loss, report, trial);
    struct finding *added = driver_finding(report, victim, CODE_DRIVER_CONFLICT, SEVERITY_ERROR,
                                           "%s works alone, but not in one process with %s: %s",
                                           driver_label(victim), others, loss.data);
    added->evidence = trial->output && *trial->output
                          ? xformat("%.400s", trial->output)
                          : xstrdup("each was loaded alone, then both in the loader's order");
    if (report->host.loader.family != LOADER_OCL_ICD) {
        fix_disable(report, added, victim);
        return;
    }
    advise(added, "This gives programs that driver alone.");
    fix_set_variable(added, "OCL_ICD_VENDORS",
                     string_or(victim->icd, string_or(victim->library, "")));
}

/* There is one finding per victim, made at its first conflict, with all the drivers that harm it.
 */
static void rule_conflict(struct report *report, const struct joint_trial *conflict)
{
    const struct driver *victim = victim_of(report, conflict);
    AUTO(text_free) struct text others = {0};
    EACH (pair, report->host.conflicts, report->host.conflict_count) {
        if (victim_of(report, pair) != victim)
            continue;
        if (pair < conflict)
            return;
        const size_t other = pair->drivers[pair->drivers[0] == victim->index ? 1 : 0];
        text_separate(&others, " or ");
        text_put(&others, driver_label(report_driver(report, other)));
    }
    add_conflict(report, conflict, others.data);
}

static void rule_runtime(struct report *report, const struct driver *driver)
{
    const struct cxx_failure *failure = driver->in_cxx;
    const char *own = driver->cxx_runtime;
    struct finding *added =
        driver_finding(report, driver, CODE_RUNTIME_CONFLICT, SEVERITY_ERROR,
                       "%s works in a C program, but in one that has the system's "
                       "libstdc++, as C++ programs do, it %s",
                       driver_label(driver), failure->symptom);
    added->evidence =
        xformat("the system's is %s; alone, the driver loads %s%s%.400s", report->host.cxx_runtime,
                string_or(own, "none"), *failure->output ? "\n" : "", failure->output);
    /* Only a newer runtime can stand in for the system's, and LD_PRELOAD splits its value. */
    if (!own || failure->cause != CODE_DEPENDENCY_MISSING || contains(own, " ") ||
        !path_fits_list(own)) {
        advise(added, "Use a build of the driver that is made for this system.");
        return;
    }
    AUTO_FREE char *quoted = shell_pasteable(own);
    advise(added, "Start such programs with the driver's newer libstdc++, or use a build of the "
                  "driver that is made for this system.");
    fix_with(added, "export LD_PRELOAD=%s\"${LD_PRELOAD:+:$LD_PRELOAD}\"", quoted);
}

static const char *loader_kind(const struct loader *loader)
{
    if (loader->family == LOADER_OCL_ICD)
        return "ocl-icd";
    if (contains_nocase(loader->path, "cuda"))
        return "CUDA's loader";
    return loader->family == LOADER_KHRONOS ? "the Khronos loader" : "a vendor's library";
}

/* The library of a driver without an .icd file that offers a device of this name, or NULL. */
static const char *unregistered_library(const struct report *report, const char *device_name)
{
    AUTO(devices_free) struct devices devices = report_devices(report);
    EACH (device, devices.items, devices.count)
        if (equal(name_of(device->entry), device_name) && !device->driver->icd)
            return device->driver->library;
    return NULL;
}

static void add_disagreement(struct report *report, const struct loader *sighted,
                             const struct loader *blind, const char *device_name)
{
    struct finding *added = finding_add(
        report, CODE_LOADERS_DISAGREE, SEVERITY_WARNING, blind->path,
        "programs that use %s (%s) do not see %s, while those that use %s (%s) do",
        loader_kind(blind), blind->path, device_name, loader_kind(sighted), sighted->path);
    const char *library = unregistered_library(report, device_name);
    const char *chosen = host_variable(report, "OCL_ICD_VENDORS");
    if (library && host_variable(report, "OCL_ICD_FILENAMES")) {
        added->evidence =
            xformat("only OCL_ICD_FILENAMES names %s, and %s does not read that variable", library,
                    loader_kind(blind));
        fix_register(report, added, library);
    } else if (chosen) {
        added->evidence = xformat("they take OCL_ICD_VENDORS=%s differently", chosen);
        advise(added, "Unset the variable, or set it to a directory with a final slash.");
        fix_unset(added, "OCL_ICD_VENDORS");
    } else {
        AUTO_FREE char *directory = path_join(loader_directory(sighted), "");
        added->evidence = xformat("by default one reads %s and the other %s",
                                  string_or(blind->directory, "no directory"),
                                  string_or(sighted->directory, "no directory"));
        fix_set_variable(added, "OCL_ICD_VENDORS", directory);
    }
}

static bool rule_disagreement(struct report *report, const struct loader *sighted,
                              const struct loader *blind)
{
    EACH (name, sighted->devices.items, sighted->devices.count) {
        if (blind->devices_are_known && !list_has(&blind->devices, *name)) {
            add_disagreement(report, sighted, blind, *name);
            return true;
        }
    }
    return false;
}

void rules_for_coexistence(struct report *report)
{
    const struct host *host = &report->host;
    EACH_DRIVER (driver, report)
        if (driver->in_cxx)
            rule_runtime(report, driver);
    EACH (conflict, host->conflicts, host->conflict_count)
        rule_conflict(report, conflict);
    if (!host->conflict_count && joint_trial_went_wrong(host->together))
        add_conflict(report, host->together, "all the others, though no pair shows it");
    /* The first is the loader in use. */
    for (size_t i = 1; !ON_WINDOWS && i < host->loader_count; i++)
        if (!rule_disagreement(report, &host->loaders[i], &host->loaders[0]))
            rule_disagreement(report, &host->loaders[0], &host->loaders[i]);
}
