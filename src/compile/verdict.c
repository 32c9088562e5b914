#include "compile/verdict.h"

#include "compile/hints/ambiguous.h"
#include "compile/hints/hints.h"
#include "compile/own_warnings.h"
#include "compile/renames.h"
#include "device/quirks.h"

static bool lacks_only_kernels(const struct result *result, const js *answer,
                               const struct program *program)
{
    const size_t errors = result->diagnostics.kept[SEVERITY_ERROR];
    if (js_is(answer, "error", "CL_INVALID_PROGRAM_EXECUTABLE"))
        return program->form == FORM_SOURCE && !program->total_bytes && !errors;
    return !compile_options_are_exact(program->options) && errors == 1 &&
           contains(result->log.data, "No OpEntryPoint instruction was found");
}

static void take_outcome(struct result *result, const struct job *job,
                         const struct program *program, const struct device *device)
{
    static const enum outcome faults[] = {
        [JOB_CRASHED] = OUTCOME_CRASHED,
        [JOB_TIMED_OUT] = OUTCOME_TIMED_OUT,
        [JOB_EXITED] = OUTCOME_EXITED,
        [JOB_CANCELLED] = OUTCOME_FAILED,
    };
    if (job->end != JOB_DONE)
        result_fail(result, faults[job->end], NULL, job->call, job->detail);
    else if (js_text(job->answer, "skipped"))
        result_fail(result, OUTCOME_SKIPPED, NULL, NULL, js_text(job->answer, "skipped"));
    else if (quirk_of(device, QUIRK_REJECTS_NO_KERNELS) &&
             lacks_only_kernels(result, job->answer, program))
        diagnostics_drop_errors(&result->diagnostics);
    else if (js_has(job->answer, "error"))
        result_fail(result, OUTCOME_FAILED, js_text(job->answer, "error"),
                    js_text(job->answer, "failed_call"), NULL);
}

/* clang lets these through under -Werror. */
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

static void enforce_werror(struct result *result, const struct device *device)
{
    const struct quirk_row *quirk = quirk_of(device, QUIRK_IGNORES_WERROR);
    struct diagnostics *list = &result->diagnostics;
    if (!quirk || result->outcome != OUTCOME_OK || !options_have(result->options, "-Werror") ||
        options_have(result->options, "-w"))
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == SEVERITY_WARNING && !is_mere_message(&list->items[i]))
            diagnostics_set_severity(list, &list->items[i], SEVERITY_ERROR);
    if (list->kept[SEVERITY_ERROR])
        result_fail(result, OUTCOME_FAILED, NULL, NULL, quirk->reason);
}

/* Whatever a log calls an error, it was none if the build succeeded. */
static void demote_errors(struct diagnostics *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == SEVERITY_ERROR)
            diagnostics_set_severity(list, &list->items[i], SEVERITY_WARNING);
    list->omitted[SEVERITY_WARNING] += list->omitted[SEVERITY_ERROR];
    list->omitted[SEVERITY_ERROR] = 0;
}

static void halve_local_memory(struct kernel *kernel)
{
    struct figure *figure = &kernel->resources[RESOURCE_LOCAL_MEMORY];
    kernel->least_local_memory = figure->value / 2;
    *figure = (struct figure){.asked = figure->asked};
}

static void settle_kernels(struct result *result, const struct program *program,
                           const struct device *device)
{
    const struct quirk_row *renames = quirk_of(device, QUIRK_PREFIXES_BUILT_INS);
    if (renames)
        undo_renames(result, program, renames->value);
    if (quirk_of(device, QUIRK_MAY_DOUBLE_LOCAL_MEMORY))
        for (size_t i = 0; i < result->kernels.count; i++)
            halve_local_memory(&result->kernels.items[i]);
    kernels_sort(&result->kernels);
    if (options_have(result->options, "-cl-nv-verbose"))
        log_add_resources(text_view(&result->log), &result->kernels);
}

static void settle_diagnostics(struct result *result, const struct program *program,
                               const struct device *device)
{
    if (result->outcome == OUTCOME_OK)
        demote_errors(&result->diagnostics);
    drop_builtin_candidates(&result->diagnostics, program);
    diagnostics_trim(&result->diagnostics);
    diagnostics_sort(&result->diagnostics);
    hints_add(result, program, device);
}

void judge_build(struct result *result, const struct job *job, const struct program *program,
                 const struct compiler *compiler)
{
    const struct device *device = &compiler->device;
    const bool warns = !options_have(result->options, "-w");
    /* An application's own build gets the driver's verdict, and no stricter one. */
    const bool may_overrule = !compile_options_are_exact(program->options);
    text_put(&result->output, text_view(&job->output));
    text_put(&result->output, text_view(&job->errors));
    result->seconds = js_real_or(job->answer, "build_seconds", -1);
    take_outcome(result, job, program, device);
    if (js_text(job->answer, "header_hint"))
        result_add_hint(result, "compiler-header", "%s", js_text(job->answer, "header_hint"));
    if (result->outcome == OUTCOME_OK)
        demote_errors(&result->diagnostics);
    if (may_overrule)
        enforce_werror(result, device);
    settle_kernels(result, program, device);
    if (warns)
        warn_of_pitfalls(result, program);
    if (warns && !compiler->is_approximate)
        warn_of_excesses(result, program, device);
    settle_diagnostics(result, program, device);
    if (may_overrule && options_have(result->options, "-Werror"))
        fail_on_own_warnings(result);
}

void complete_result(struct result *result, const struct program *program,
                     const struct device *device)
{
    settle_kernels(result, program, device);
    settle_diagnostics(result, program, device);
}

void complete_build(struct build *build, const struct program *program, const struct device *device)
{
    struct result result = {.build = *build};
    complete_result(&result, program, device);
    *build = result.build;
}
