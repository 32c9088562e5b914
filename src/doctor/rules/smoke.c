/* Devices that are listed and do not compute. */
#include "doctor/rules/rules.h"

/* A run that has failed, and the finding about it. */
struct failure {
    const struct report *report;
    const struct run *run;
    struct device device;
    /* The build log and what the driver printed. */
    const char *said;
    struct finding *finding;
};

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
    AUTO_FREE char *file = file_ending_in(failure->said, "mesa3d.bc");
    const bool for_one_chip = file != NULL;
    if (!file)
        file = file_ending_in(failure->said, ".spv");
    if (!file)
        file = xstrdup("spirv64-mesa3d-.spv");
    fix_find_package(failure->report, failure->finding, file);
    if (for_one_chip)
        advise(failure->finding, "If none does, Clover is too old for this GPU; try rusticl.");
    return xformat("the driver needs libclc's %s", file);
}

static char *linker_lacks_file(const struct failure *failure)
{
    static const char marker[] = "ld: cannot find ";
    const char *name = strstr(failure->said, marker);
    if (!name)
        return NULL;
    name += strlen(marker);
    const int length = (int)strcspn(name, ": \n");
    AUTO_FREE char *file = starts_with(name, "-l") ? xformat("lib%.*s.so", length - 2, name + 2)
                                                   : xformat("%.*s", length, name);
    fix_find_package(failure->report, failure->finding, file);
    return xformat("the linker, which the driver runs for each kernel, needs %s", file);
}

static char *no_linker(const struct failure *failure)
{
    if (!contains(failure->said, "unable to execute command") || !contains(failure->said, "linker"))
        return NULL;
    if (!failure->report->host.needs.linker) {
        fix_install(failure->report, failure->finding, PACKAGE_LINKER, false);
        return xstrdup("the driver needs the linker, ld, which is not installed");
    }
    advise(failure->finding, "The linker is %s. Put its directory on the PATH.",
           failure->report->host.needs.linker);
    fix_with(failure->finding, "export PATH=\"$PATH:/usr/bin\"");
    return xstrdup("the driver needs the linker, ld, and does not find it on the PATH");
}

static char *no_nvidia_compiler(const struct failure *failure)
{
    const struct report *report = failure->report;
    if (library_package(failure->device.driver->library) != PACKAGE_NVIDIA ||
        failure->run->stage != RUN_STAGE_BUILD || report->host.needs.nvidia_compiler)
        return NULL;
    if (runs_in(report, HOST_APPTAINER))
        advise(failure->finding,
               "On the host, add libnvidia-nvvm.so to Apptainer's nvliblist.conf and start the "
               "container with --nv again, or bind that library into /.singularity.d/libs.");
    else if (report->host.is_container)
        advise(failure->finding, "On the host, update NVIDIA's container toolkit, or mount "
                                 "libnvidia-nvvm.so.4 beside the driver.");
    else
        fix_find_package(report, failure->finding, "libnvidia-nvvm.so");
    return xformat("%s NVIDIA's compiler, libnvidia-nvvm",
                   report->host.is_container ? "this container lacks" : "it probably lacks");
}

static char *diagnose(const struct failure *failure)
{
    static char *(*const causes[])(const struct failure *) = {
        cpu_too_new, libclc_lacks_file, linker_lacks_file, no_linker, no_nvidia_compiler};
    /* All but the first are about Linux's packages. */
    for (size_t i = 0; i < BY_SYSTEM(COUNT_OF(causes), 1); i++) {
        char *cause = causes[i](failure);
        if (cause)
            return cause;
    }
    advise(failure->finding, "This shows all that the driver says.");
    fix_with(failure->finding, "clprobe smoke -v -d %s", id_of(failure->device.entry));
    return NULL;
}

static void rule_smoke(struct report *report, const struct run *run)
{
    const char *log = string_or(run->log, "");
    const char *output = string_or(run->output, "");
    AUTO_FREE char *said = xformat("%s\n%s", log, output);
    struct failure failure = {report, run, report_device(report, run->device), said};
    failure.finding =
        driver_finding(report, failure.device.driver, CODE_SMOKE_FAILED, SEVERITY_ERROR,
                       "device %s (%s) is listed but does not compute", id_of(failure.device.entry),
                       name_of(failure.device.entry));
    AUTO(text_free) struct text what = {0};
    run_describe_failure(&what, run);
    advise_on_timeout(failure.finding, &run->verdict);
    AUTO_FREE char *cause = diagnose(&failure);
    add_reason(failure.finding, string_or(cause, what.data));
    failure.finding->evidence =
        *log || *output ? xformat("%.400s%.400s", log, output) : text_take(&what);
}

void rules_for_smoke(struct report *report)
{
    const char *reported = NULL;
    EACH (run, report->runs->items, report->runs->count) {
        if (run_is_ok(run) || equal(run->device, reported))
            continue;
        reported = run->device;
        rule_smoke(report, run);
    }
}
