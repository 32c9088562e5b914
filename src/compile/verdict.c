#include "compile/verdict.h"

#include "compile/kernels/kernels.h"
#include "compile/log/log.h"
#include "device/quirks.h"

static bool lacks_only_kernels(const struct build *build, const char *error,
                               const struct program *program)
{
    const size_t errors = build->diagnostics.kept[SEVERITY_ERROR];
    if (equal(error, "CL_INVALID_PROGRAM_EXECUTABLE"))
        return program->form == FORM_SOURCE && !program->total_bytes && !errors;
    return !compile_options_are_exact(program->options) && errors == 1 &&
           contains(build->log.data, "No OpEntryPoint instruction was found");
}

static void take_outcome(const struct evidence *evidence, const struct job *job,
                         const struct build_answer *answer)
{
    struct build *build = evidence->build;
    if (job->end != JOB_DONE)
        build_fail(build, job_outcome(job), NULL, job->call, job->detail);
    else if (answer->skipped)
        build_fail(build, OUTCOME_SKIPPED, NULL, NULL, answer->skipped);
    else if (quirk_of(evidence->device, QUIRK_REJECTS_NO_KERNELS) &&
             lacks_only_kernels(build, answer->failure.error, evidence->program))
        diagnostics_drop_errors(&build->diagnostics);
    else if (answer->failure.error)
        build_fail(build, OUTCOME_FAILED, answer->failure.error, answer->failure.call, NULL);
}

/* clang lets "#pragma message" and "#pragma GCC warning" through under -Werror, also in _Pragma. */
static bool is_mere_message(const struct diagnostic *diagnostic)
{
    const char *at = diagnostic->place.source;
    while (at && (at = strstr(at, "ragma"))) {
        at += strlen("ragma");
        at += strspn(at, " \t(\"");
        if (starts_with(at, "message") ||
            (starts_with(at, "GCC") && starts_with(at + 3 + strspn(at + 3, " \t"), "warning")))
            return true;
    }
    return false;
}

/* Does what -Werror asks for a good build: with clprobe's own warnings, or with the compiler's. */
static void fail_on_warnings(struct build *build, bool own, const char *reason)
{
    struct diagnostics *list = &build->diagnostics;
    if (build->verdict.outcome != OUTCOME_OK)
        return;
    EACH (item, list->items, list->count)
        if (own ? item->is_own : item->severity == SEVERITY_WARNING && !is_mere_message(item))
            diagnostics_set_severity(list, item, SEVERITY_ERROR);
    if (list->kept[SEVERITY_ERROR])
        build_fail(build, OUTCOME_FAILED, NULL, NULL, reason);
}

/* Whatever a log calls an error, it was none if the build succeeded. */
static void demote_errors(struct build *build)
{
    struct diagnostics *list = &build->diagnostics;
    if (build->verdict.outcome != OUTCOME_OK)
        return;
    EACH (item, list->items, list->count)
        if (item->severity == SEVERITY_ERROR)
            diagnostics_set_severity(list, item, SEVERITY_WARNING);
    list->omitted[SEVERITY_WARNING] += list->omitted[SEVERITY_ERROR];
    list->omitted[SEVERITY_ERROR] = 0;
}

/* Half of a figure that may be doubled is still a lower bound. */
static void distrust_local_memory(struct kernel *kernel)
{
    struct figure *figure = &kernel->resources[RESOURCE_LOCAL_MEMORY];
    kernel->least_local_memory = figure->value / 2;
    *figure = (struct figure){.asked = figure->asked};
}

static void settle_kernels(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    const struct quirk_row *renames = quirk_of(evidence->device, QUIRK_PREFIXES_BUILT_INS);
    if (renames)
        undo_renames(build, evidence->program, renames->value);
    if (quirk_of(evidence->device, QUIRK_MAY_DOUBLE_LOCAL_MEMORY))
        EACH (kernel, build->kernels.items, build->kernels.count)
            distrust_local_memory(kernel);
    kernels_sort(&build->kernels);
    if (options_have(build->options, "-cl-nv-verbose"))
        log_add_resources(text_view(&build->log), &build->kernels);
}

static void settle_diagnostics(const struct evidence *evidence)
{
    drop_builtin_candidates(evidence);
    diagnostics_trim(&evidence->build->diagnostics);
    diagnostics_sort(&evidence->build->diagnostics);
    hints_add(evidence);
}

void judge_build(const struct evidence *evidence, const struct job *job,
                 const struct build_answer *answer, bool is_approximate)
{
    struct build *build = evidence->build;
    const struct quirk_row *lenient = quirk_of(evidence->device, QUIRK_IGNORES_WERROR);
    const bool warns = !options_have(build->options, "-w");
    /* An application's own build gets the driver's verdict, and no stricter one. */
    const bool is_strict = !compile_options_are_exact(evidence->program->options) &&
                           options_have(build->options, "-Werror");
    text_put(&build->output, text_view(&job->output));
    text_put(&build->output, text_view(&job->errors));
    build->seconds = answer->seconds;
    take_outcome(evidence, job, answer);
    if (answer->header_hint)
        build_add_hint(build, CODE_COMPILER_HEADER, "%s", answer->header_hint);
    demote_errors(build);
    if (is_strict && warns && lenient)
        fail_on_warnings(build, false, lenient->reason);
    settle_kernels(evidence);
    if (warns)
        warn_of_pitfalls(evidence);
    if (warns && !is_approximate)
        warn_of_excesses(evidence);
    settle_diagnostics(evidence);
    if (is_strict)
        fail_on_warnings(build, true, "-Werror, on a warning of clprobe's");
}

void complete_build(struct build *build, const struct program *program, const struct device *device)
{
    const struct evidence evidence = {build, program, device};
    demote_errors(build);
    settle_kernels(&evidence);
    settle_diagnostics(&evidence);
}
