/* Drivers and loaders that work alone, and not with each other or in a C++ program. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "os/file.h"

static const js *driver_at(const struct report *report, size_t index)
{
    return js_at(js_get(report->json, "drivers"), index);
}

static void describe_loss(struct text *text, const struct report *report, const js *trial)
{
    if (is_fault(trial)) {
        text_put(text, "programs lose every device, since the process ");
        describe_fault(text, trial);
        return;
    }
    text_put(text, "programs lose");
    JS_EACH (id, js_get(trial, "lost"))
        text_format(text, "%s device %s (%s)", id_index ? "," : "", js_as_text(id),
                    name_of(report_device(report, js_as_text(id)).entry));
    if (js_text(trial, "failure"))
        text_format(text, ", which is listed but does not compute: %s", js_text(trial, "failure"));
}

/* The driver that loses a device, or else the one loaded last. */
static size_t victim_of(const struct report *report, const js *trial)
{
    const js *members = js_get(trial, "drivers");
    const struct device lost = report_device(report, js_as_text(js_at(js_get(trial, "lost"), 0)));
    const size_t last = js_size_at(members, js_count(members) - 1, 0);
    return is_fault(trial) ? last : (size_t)js_uint_or(lost.platform, "driver", last);
}

static void fix_conflict(const struct report *report, js *added, const js *victim)
{
    if (!js_is(host_fact(report, "loader"), "family", "ocl-icd")) {
        fix_disable(report, added, victim);
        return;
    }
    char *quoted = shell_pasteable(js_text_or(victim, "icd", js_text_or(victim, "library", "")));
    advise(added, "This gives programs that driver alone.");
    fix_with(added, "export OCL_ICD_VENDORS=%s", quoted);
    free(quoted);
}

static void add_conflict(struct report *report, const js *trial, const char *others)
{
    const size_t victim = victim_of(report, trial);
    struct text loss = {0};
    describe_loss(&loss, report, trial);
    js *added = driver_finding(report, victim, "driver-conflict", "error",
                               "%s works alone, but not in one process with %s: %s",
                               driver_label(driver_at(report, victim)), others, loss.data);
    const char *output = js_text_or(trial, "output", "");
    js_set(added, "evidence",
           *output ? js_format("%.400s", output)
                   : js_string("each was loaded alone, then both in the loader's order"));
    fix_conflict(report, added, driver_at(report, victim));
    text_free(&loss);
}

static void rule_conflicts(struct report *report)
{
    const js *together = host_fact(report, "together");
    const js *conflicts = host_fact(report, "conflicts");
    js *done = js_object();
    /* One finding per victim, with all the drivers that harm it. */
    JS_EACH (conflict, conflicts) {
        const size_t victim = victim_of(report, conflict);
        char *key = xformat("%zu", victim);
        struct text others = {0};
        JS_EACH (pair, js_has(done, key) ? NULL : conflicts) {
            const size_t first = js_size_at(js_get(pair, "drivers"), 0, 0);
            if (victim_of(report, pair) != victim)
                continue;
            text_separate(&others, " or ");
            text_put(&others,
                     driver_label(driver_at(report, first == victim
                                                        ? js_size_at(js_get(pair, "drivers"), 1, 0)
                                                        : first)));
        }
        if (others.length)
            add_conflict(report, conflict, others.data);
        js_set(done, key, NULL);
        text_free(&others);
        free(key);
    }
    js_free(done);
    if (!js_count(conflicts) && (is_fault(together) || js_count(js_get(together, "lost"))))
        add_conflict(report, together, "all the others, though no pair shows it");
}

static void fix_runtime(js *added, const js *driver)
{
    const char *own = js_text(driver, "cxx_runtime");
    /* Only a newer runtime can stand in for the system's, and LD_PRELOAD splits its value. */
    if (!own || !js_is(js_get(driver, "in_cxx"), "cause", "dependency-missing") ||
        strpbrk(own, " :")) {
        advise(added, "Use a build of the driver that is made for this system.");
        return;
    }
    char *quoted = shell_pasteable(own);
    advise(added, "Start such programs with the driver's newer libstdc++, or use a build of the "
                  "driver that is made for this system.");
    fix_with(added, "export LD_PRELOAD=%s\"${LD_PRELOAD:+:$LD_PRELOAD}\"", quoted);
    free(quoted);
}

static void rule_runtime(struct report *report, size_t index, const js *driver)
{
    const js *failure = js_get(driver, "in_cxx");
    if (!failure)
        return;
    js *added = driver_finding(report, index, "runtime-conflict", "error",
                               "%s works in a C program, but in one that has the system's "
                               "libstdc++, as C++ programs do, it %s",
                               driver_label(driver), js_text(failure, "symptom"));
    const char *output = js_text_or(failure, "output", "");
    js_set(added, "evidence",
           js_format("the system's is %s; alone, the driver loads %s%s%.400s",
                     js_as_text(host_fact(report, "cxx_runtime")),
                     js_text_or(driver, "cxx_runtime", "none"), *output ? "\n" : "", output));
    fix_runtime(added, driver);
}

static const char *loader_kind(const js *loader)
{
    if (js_is(loader, "family", "ocl-icd"))
        return "ocl-icd";
    return contains_nocase(js_text(loader, "path"), "cuda") ? "CUDA's loader"
           : js_is(loader, "family", "khronos")             ? "the Khronos loader"
                                                            : "a vendor's library";
}

/* The library of the driver that offers a device of this name, or NULL. */
static const char *library_behind(const struct report *report, const char *device_name)
{
    JS_EACH (platform, js_get(report->json, "platforms"))
        if (js_find(js_get(platform, "devices"), "name", device_name) &&
            !js_text(platform_driver(report, platform), "icd"))
            return js_text(platform_driver(report, platform), "library");
    return NULL;
}

static bool rule_disagreement(struct report *report, const js *sighted, const js *blind)
{
    JS_EACH (device, js_has(blind, "devices") ? js_get(sighted, "devices") : NULL) {
        const char *name = js_as_text(device);
        if (js_has_string(js_get(blind, "devices"), name))
            continue;
        js *added =
            finding(report, "loaders-disagree", "warning", js_text(blind, "path"),
                    "programs that use %s (%s) do not see %s, while those that use %s (%s) do",
                    loader_kind(blind), js_text(blind, "path"), name, loader_kind(sighted),
                    js_text(sighted, "path"));
        const char *library = library_behind(report, name);
        if (library && host_variable(report, "OCL_ICD_FILENAMES")) {
            js_set(added, "evidence",
                   js_format("only OCL_ICD_FILENAMES names %s, and %s does not read that variable",
                             library, loader_kind(blind)));
            fix_register(report, added, library);
            return true;
        }
        const char *chosen = host_variable(report, "OCL_ICD_VENDORS");
        if (chosen) {
            js_set(added, "evidence",
                   js_format("they take OCL_ICD_VENDORS=%s differently", chosen));
            advise(added, "Unset the variable, or set it to a directory with a final slash.");
            fix_with(added, "unset OCL_ICD_VENDORS");
            return true;
        }
        char *directory = path_join(js_text_or(sighted, "directory", "/etc/OpenCL/vendors"), "");
        char *quoted = shell_pasteable(directory);
        js_set(added, "evidence",
               js_format("by default one reads %s and the other %s",
                         js_text_or(blind, "directory", "no directory"),
                         js_text_or(sighted, "directory", "no directory")));
        fix_with(added, "export OCL_ICD_VENDORS=%s", quoted);
        free(quoted);
        free(directory);
        return true;
    }
    return false;
}

void rules_for_coexistence(struct report *report)
{
    const js *loaders = host_fact(report, "loaders");
    JS_EACH (driver, js_get(report->json, "drivers"))
        rule_runtime(report, driver_index, driver);
    rule_conflicts(report);
    /* The first is the loader in use. */
    for (size_t i = 1; i < js_count(loaders); i++)
        if (!rule_disagreement(report, js_at(loaders, i), js_at(loaders, 0)))
            rule_disagreement(report, js_at(loaders, 0), js_at(loaders, i));
}
