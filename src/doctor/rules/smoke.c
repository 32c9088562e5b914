/* Devices that are listed and do not compute. */
#include "doctor/rules/rules.h"

#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "doctor/linux/host_environment.h"
#include "model/run.h"

struct failure {
    const struct report *report;
    const js *run;
    struct device device;
    /* The build log and what the driver printed. */
    const char *said;
    js *finding;
};

static const js *need(const struct failure *failure, const char *key)
{
    return js_get(host_fact(failure->report, "needs"), key);
}

/* The first file in the text whose name has this ending, without its directory. */
static char *file_ending_in(const char *text, const char *ending)
{
    for (const char *end = strstr(text, ending); end; end = strstr(end + 1, ending)) {
        const char *start = end;
        while (start > text && (is_identifier_char(start[-1]) || strchr("-+.", start[-1])))
            start--;
        if (start < end && !is_identifier_char(end[strlen(ending)]))
            return xstrndup(start, (size_t)(end - start) + strlen(ending));
    }
    return NULL;
}

/* Each of these returns the cause and gives the remedy, or returns NULL. */

static char *cpu_too_new(const struct failure *failure)
{
    if (!contains(failure->said, "unknown target CPU"))
        return NULL;
    advise(failure->finding,
           "Get a newer PoCL, or other driver, that is built with a newer LLVM: from a later "
           "release of the distribution, or from conda-forge.");
    return xstrdup("the driver's LLVM is older than this CPU");
}

static char *libclc_lacks_file(const struct failure *failure)
{
    if (!contains(failure->said, "libclc") && !contains(failure->said, "/clc/") &&
        !contains(failure->said, "-mesa3d"))
        return NULL;
    char *file = file_ending_in(failure->said, "mesa3d.bc");
    const bool for_one_chip = file != NULL;
    if (!file)
        file = file_ending_in(failure->said, ".spv");
    if (!file)
        file = xstrdup("spirv64-mesa3d-.spv");
    fix_find_package(failure->report, failure->finding, file);
    if (for_one_chip)
        advise(failure->finding, "If none does, Clover is too old for this GPU; try rusticl.");
    char *cause = xformat("the driver needs libclc's %s", file);
    free(file);
    return cause;
}

static char *linker_lacks_file(const struct failure *failure)
{
    static const char marker[] = "ld: cannot find ";
    const char *name = strstr(failure->said, marker);
    if (!name)
        return NULL;
    name += strlen(marker);
    const int length = (int)strcspn(name, ": \n");
    char *file = starts_with(name, "-l") ? xformat("lib%.*s.so", length - 2, name + 2)
                                         : xformat("%.*s", length, name);
    fix_find_package(failure->report, failure->finding, file);
    char *cause = xformat("the linker, which the driver runs for each kernel, needs %s", file);
    free(file);
    return cause;
}

static char *no_linker(const struct failure *failure)
{
    if (!contains(failure->said, "unable to execute command") || !contains(failure->said, "linker"))
        return NULL;
    if (!need(failure, "linker")) {
        fix_install(failure->report, failure->finding, PACKAGE_LINKER, false);
        return xstrdup("the driver needs the linker, ld, which is not installed");
    }
    advise(failure->finding, "The linker is %s. Put its directory on the PATH.",
           js_as_text(need(failure, "linker")));
    fix_with(failure->finding, "export PATH=\"$PATH:/usr/bin\"");
    return xstrdup("the driver needs the linker, ld, and does not find it on the PATH");
}

static char *no_nvidia_compiler(const struct failure *failure)
{
    const struct known_driver *known = known_driver_of(js_text(failure->device.driver, "library"));
    if (!known || known->package != PACKAGE_NVIDIA || !js_is(failure->run, "stage", "build") ||
        js_as_bool(need(failure, "nvidia_compiler")))
        return NULL;
    const struct report *report = failure->report;
    if (runs_in(report, HOST_APPTAINER))
        advise(failure->finding,
               "On the host, add libnvidia-nvvm.so to Apptainer's nvliblist.conf and start the "
               "container with --nv again, or bind that library into /.singularity.d/libs.");
    else if (in_container(report))
        advise(failure->finding, "On the host, update NVIDIA's container toolkit, or mount "
                                 "libnvidia-nvvm.so.4 beside the driver.");
    else
        fix_find_package(report, failure->finding, "libnvidia-nvvm.so");
    return xformat("%s NVIDIA's compiler, libnvidia-nvvm",
                   in_container(report) ? "this container lacks" : "it probably lacks");
}

static char *diagnose(const struct failure *failure)
{
    static char *(*const causes[])(const struct failure *) = {
        cpu_too_new, libclc_lacks_file, linker_lacks_file, no_linker, no_nvidia_compiler};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        char *cause = causes[i](failure);
        if (cause)
            return cause;
    }
    advise(failure->finding, "This shows all that the driver says.");
    fix_with(failure->finding, "clprobe smoke -v -d %s", id_of(failure->device.entry));
    return NULL;
}

static void rule_smoke(struct report *report, const js *run)
{
    const char *log = js_text_or(run, "log", "");
    const char *output = js_text_or(run, "output", "");
    char *said = xformat("%s\n%s", log, output);
    struct failure failure = {report, run, report_device(report, js_text(run, "device")), said};
    failure.finding =
        driver_finding(report, (size_t)js_uint_or(failure.device.platform, "driver", 0),
                       "smoke-failed", "error", "device %s (%s) is listed but does not compute",
                       id_of(failure.device.entry), name_of(failure.device.entry));
    struct text what = {0};
    describe_run_failure(&what, run);
    advise_on_timeout(failure.finding, run);
    char *cause = diagnose(&failure);
    js_set(failure.finding, "message",
           js_format("%s: %s", js_text(failure.finding, "message"), cause ? cause : what.data));
    js_set(failure.finding, "evidence",
           *log || *output ? js_format("%.400s%.400s", log, output) : js_string(what.data));
    free(cause);
    text_free(&what);
    free(said);
}

void rules_for_smoke(struct report *report)
{
    const char *reported = NULL;
    JS_EACH (run, js_get(report->json, "runs")) {
        if (js_is(run, "status", "ok") || js_is(run, "device", reported))
            continue;
        reported = js_text(run, "device");
        rule_smoke(report, run);
    }
}
