#include "compile/build_job.h"

#include "compile/added_flags.h"
#include "compile/compilations.h"
#include "compile/follow_up.h"
#include "compile/from_text.h"
#include "compile/implied.h"
#include "compile/log/locate.h"
#include "compile/observed.h"
#include "compile/verdict.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"

struct build_try {
    /* These three say how the next try differs from the last. */
    enum delivery delivery;
    struct list added_flags;
    bool tries_each_kernel;

    struct submission submission;
    struct result *result;
    struct log_part *logs;
    size_t log_count;
    /* While this has the real result, the one above only gathers a follow-up build's log. */
    struct follow_up follow_up;
};

/* A target stands in for a compiler, but not for the way in which a driver links. */
static const char *reason_to_skip(const struct program *program, const struct compiler *taker)
{
    if (!taker->is_target)
        return NULL;
    char *string = list_join(&program->options->link_flags, " ");
    const char *reason = NULL;
    if (program->options->compile_only || options_have(string, "-create-library"))
        reason = "a target builds only whole programs, not objects or libraries";
    else if (has_vendors_option(string))
        reason = "what a target makes of a vendor's link options is unknown";
    free(string);
    return reason;
}

/* Why the compiler is not even tried, or NULL. Some drivers hang on what they cannot take. */
static const char *obstacle(const struct program *program, const struct compiler *taker)
{
    const js *device = taker->device.entry;
    const js *compiler = property(device, "CL_DEVICE_COMPILER_AVAILABLE");
    const js *linker = property(device, "CL_DEVICE_LINKER_AVAILABLE");
    for (size_t i = 0; i < program->input_count; i++) {
        const enum form form = input_form(program, i);
        if (form == FORM_SPIRV && !taker->abilities.takes_spirv)
            return taker->is_target ? "the target does not take SPIR-V"
                                    : "the device does not take SPIR-V";
        if (form == FORM_BINARY && !taker->abilities.takes_binary)
            return "a saved binary needs the driver that made it, not a target";
        if (form == FORM_SPIRV && taker->is_target && program->options->link)
            return "a target links only source";
    }
    if (program->form == FORM_SOURCE && compiler && !js_as_bool(compiler))
        return "the device has no compiler";
    if (program->options->link && linker && !js_as_bool(linker))
        return "the device has no linker";
    /* Clover links all the same, and an application's own calls are to be repeated as they were. */
    if (program->options->link && device_version(device) < 102 &&
        !compile_options_are_exact(program->options))
        return "--link needs OpenCL 1.2, which the device lacks";
    return reason_to_skip(program, taker);
}

static struct result *new_result(const struct build_job *build)
{
    const struct program *program = &build->request->program;
    const struct submission *submission = &build->current->submission;
    /* Ours go first, so that a dangling -D or -I in the user's string cannot swallow them. */
    struct text options = {0};
    for (size_t i = 0; i < build->current->added_flags.count; i++)
        text_format(&options, "%s ", build->current->added_flags.items[i]);
    text_put(&options, text_view(&submission->options));

    struct result *result = xcalloc(1, sizeof *result);
    *result = (struct result){
        .device = xstrdup(id_of(build->compiler->device.entry)),
        .form = program->form,
        .verbatim = program->options->verbatim,
        .options = text_take(&options),
    };
    if (program->options->link_flags.count)
        result->link_options = list_join(&program->options->link_flags, " ");
    list_extend(&result->identical_devices, &build->compiler->identical);
    list_extend(&result->files, &build->request->recipe->files);
    list_extend(&result->search_path, &program->search_path);
    if (build->wants->source && program->form == FORM_SOURCE)
        result->source = xstrdup(text_view(&submission->data));
    return result;
}

static js *describe_program(const struct build_job *build)
{
    const struct program *program = &build->request->program;
    const struct submission *submission = &build->current->submission;
    const struct result *result = build->current->result;
    js *spec = js_object();
    js_set_text(spec, "form", form_for(program->form, &build->compiler->device));
    js_set_text(spec, "options", result->options);
    js_set_text(spec, "link_options", result->link_options);
    js_set(spec, "compile_only", js_bool(program->options->compile_only));
    js_set(spec, "compilations", js_share(submission->compilations));
    js_set_text(spec, "directory",
                submission->routes.working_directory ? submission->routes.working_directory
                                                     : program->options->directory);
    js_set_text(spec, "search", submission->search_variable.data);
    js_set(spec, "link", js_bool(program->options->link));
    js_set(spec, "parts", js_share(submission->parts));
    if (build->wants->launch) {
        static uint64_t serial;
        js_set_uint(spec, "key", ++serial);
    }
    return spec;
}

static void start_try(struct build_job *build)
{
    const struct program *program = &build->request->program;
    if (!build->current) {
        build->current = xcalloc(1, sizeof *build->current);
        build->current->delivery = program->options->verbatim ? DELIVER_VERBATIM : DELIVER_PLAINLY;
        added_flags_choose(&build->current->added_flags, program, &build->compiler->device,
                           build->wants);
    }
    if (build->current->follow_up.failed) {
        build->current->result = xcalloc(1, sizeof(struct result));
        follow_up_set_options(&build->current->follow_up, build->current->result);
        return;
    }
    submission_prepare(&build->current->submission, program, &build->compiler->device,
                       build->current->delivery);
    build->current->result = new_result(build);
}

static bool build_mentions(const struct build_job *build, const char *text)
{
    return program_mentions(&build->request->program, text) ||
           contains(build->current->result->options, text);
}

static bool prepare(struct job *job)
{
    struct build_job *build = job->context;
    const struct device *device = &build->compiler->device;
    start_try(build);
    job->order = js_object();
    js_merge(job->order, build->compiler->address);
    js_set(job->order, "program", describe_program(build));
    js_set(job->order, "signatures",
           js_bool(asks_for_signatures(&build->request->program, device, build->wants)));
    js_set(job->order, "attributes", js_bool(!quirk_of(device, QUIRK_UNSAFE_ATTRIBUTES)));
    js_set(job->order, "local_memory", js_bool(!quirk_of(device, QUIRK_HIDES_LOCAL_MEMORY)));
    js_set(job->order, "private_memory", js_bool(!quirk_of(device, QUIRK_HIDES_PRIVATE_MEMORY)));
    js_set(job->order, "each_kernel", js_bool(build->current->tries_each_kernel));
    js_set(job->order, "resources", js_bool(build->wants->resources));
    js_set(
        job->order, "binary",
        js_bool(build->wants->binary || (build->wants->assembly && !build->compiler->is_target)));
    js_set(job->order, "assembly", js_bool(build->wants->assembly));
    if (build->compiler->is_target) {
        js_set(job->order, "overloads", js_bool(build_mentions(build, "overloadable")));
        js_set(job->order, "ellipsis", js_bool(build_mentions(build, "...")));
    }
    text_add(&job->data, build->current->submission.data.data,
             build->current->submission.data.length);
    return !obstacle(&build->request->program, build->compiler);
}

static bool take_record(struct job *job, const js *record, const char *data, size_t length)
{
    struct build_try *current = ((struct build_job *)job->context)->current;
    struct result *result = current->result;
    if (js_has(record, "kernel")) {
        kernels_add(&result->kernels, js_get(record, "kernel"));
    } else if (js_has(record, "log")) {
        *APPEND(current->logs, current->log_count) =
            (struct log_part){result->log.length, (size_t)js_uint_or(record, "log", 0)};
        text_add(&result->log, data, length);
    } else if (js_has(record, "assembly")) {
        text_add(&result->assembly, data, length);
    } else if (js_has(record, "binary")) {
        text_add(&result->binary, data, length);
    } else {
        return false;
    }
    return true;
}

/* One bit for each option that lasts, among those of the program and of its first so many parts. */
static unsigned lasting_options(const struct compile_options *options, size_t part_count,
                                const struct device *device)
{
    static const char *const lasting[] = LASTING_OPTIONS;
    struct text flags = {0};
    unsigned bits = 0;
    add_all_flags(&flags, options, device);
    for (size_t i = 0; i < size_min(part_count, options->part_count); i++)
        add_all_flags(&flags, &options->parts[i], device);
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        bits |= (unsigned)options_have(flags.data, lasting[i]) << i;
    text_free(&flags);
    return bits;
}

void build_job_init(struct build_job *build, const struct request *request,
                    const struct compiler *compiler, const struct build_wants *wants)
{
    *build = (struct build_job){
        .job = {.prepare = prepare,
                .on_record = take_record,
                .context = build,
                .heavy = true,
                .weight = request_weight(request)},
        .request = request,
        .compiler = compiler,
        .wants = wants,
    };
    /* The job keeps from a worker in which an earlier build's option would hold for its first part.
     */
    if (quirk_of(&compiler->device, QUIRK_KEEPS_WARNING_OPTIONS)) {
        build->job.leaves = lasting_options(request->program.options, SIZE_MAX, &compiler->device);
        build->job.avoids = ~lasting_options(request->program.options, 1, &compiler->device);
    }
}

/* Whether the compiler says that it cannot find a header which clprobe has found. */
static bool missed_a_header(const struct program *program, const struct build_try *current)
{
    const struct diagnostics *diagnostics = &current->result->diagnostics;
    bool missed = false;
    for (size_t i = 0; i < diagnostics->count && !missed; i++) {
        const char *message = diagnostics->items[i].message;
        if (!contains(message, "' file not found") && !contains(message, "open source file"))
            continue;
        /* Where <name> is looked for is the driver's choice, once it has had every -I. */
        if ((contains(message, "<angled>") || contains(diagnostics->items[i].place.source, "<")) &&
            !current->submission.search_variable.length)
            continue;
        for (size_t f = 0; f < program->file_count; f++)
            missed |=
                program->files[f]->parent && contains(message, path_base(program->files[f]->path));
    }
    return missed;
}

/* Changes what is asked, if the failure might be of clprobe's own making. */
static bool plan_second_try(struct build_job *build)
{
    struct job *job = &build->job;
    struct build_try *current = build->current;
    const bool died = job->end == JOB_CRASHED || job->end == JOB_EXITED;
    if (!job->call || (!died && job->end != JOB_DONE))
        return false;
    if (!died && !js_has(job->answer, "error"))
        return added_flags_restore_optimisation(&current->added_flags, current->result,
                                                &build->compiler->device);
    /* Only a call for each kernel can show which of them is the cause. */
    const bool seeks_kernel = died && !current->tries_each_kernel &&
                              equal(job->call, "clCreateKernelsInProgram") &&
                              device_version(build->compiler->device.entry) >= 102;
    current->tries_each_kernel |= seeks_kernel;
    /* An earlier build may have left the driver in a bad state. */
    if (seeks_kernel || (died && job->worker_was_used && !job->wants_fresh_worker)) {
        job->wants_fresh_worker = true;
        return true;
    }
    if (current->delivery == DELIVER_PLAINLY &&
        missed_a_header(&build->request->program, current)) {
        current->delivery = DELIVER_EXPLICITLY;
        return true;
    }
    return added_flags_give_up(&current->added_flags, current->result);
}

static void end_try(struct build_job *build)
{
    struct build_try *current = build->current;
    job_free(&build->job);
    if (!current)
        return;
    submission_free(&current->submission);
    result_free(current->result);
    free(current->logs);
    follow_up_free(&current->follow_up);
    *current = (struct build_try){.delivery = current->delivery,
                                  .added_flags = current->added_flags,
                                  .tries_each_kernel = current->tries_each_kernel};
}

static void keep_for_launch(struct build_job *build, struct launchable *launchable)
{
    struct submission *submission = &build->current->submission;
    launchable->program = js_share(js_get(build->job.order, "program"));
    text_add(&launchable->bytes, submission->data.data, submission->data.length);
    /* A new worker would have to build it again, from the same temporary files. */
    launchable->temporaries = submission->routes.temporaries;
    submission->routes.temporaries = (struct list){0};
}

static void explain_headers(const struct build_job *build, struct result *result)
{
    const struct program *program = &build->request->program;
    const js *answer = build->job.answer;
    const bool seen = js_count(js_get(answer, "opened")) && js_flag(answer, "opens_complete") &&
                      !quirk_of(&build->compiler->device, QUIRK_HIDES_OPENS);
    const struct header_evidence evidence = {
        seen ? js_get(answer, "opened") : NULL,
        build->current->delivery != DELIVER_EXPLICITLY &&
            !quirk_of(&build->compiler->device, QUIRK_IGNORES_WORKING_DIRECTORY)};
    add_implied_options(&result->implied_options, program, &build->current->submission.routes,
                        &evidence);
    if (build->wants->dependencies && program->computes_includes && !seen &&
        result->outcome == OUTCOME_OK)
        result_add_hint(
            result, "headers-unseen",
            "this compiler does not show which files it reads, so a header that a macro "
            "names is followed only if its path can be read from the macros");
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        if (file->text->unsaved && !file->is_input &&
            (!file->inclusion_count || program->options->verbatim))
            result_add_hint(result, "unsaved-ignored",
                            "the compiler finds %s by itself, so it read the saved file rather "
                            "than standard input",
                            file->path);
    }
    if (program->impostor && build->current->submission.routes.working_directory)
        result_add_hint(result, "header-shadowed",
                        "%s was taken from the -I directories, as in cc; an application started "
                        "here may get the one in the working directory instead",
                        program->impostor);
}

static struct result *continue_follow_up(struct build_job *build)
{
    struct build_try *current = build->current;
    struct result *result =
        follow_up_step(&current->follow_up, &build->job, text_view(&current->result->log),
                       &build->compiler->device);
    result_free(current->result);
    current->result = NULL;
    job_free(&build->job);
    return result;
}

/* Hints and the report go by the options of the call that failed, or else of the first part. */
static void settle_options(struct result *result, const struct submission *submission,
                           const js *answer)
{
    const js *compilation = js_at(submission->compilations, js_uint_or(answer, "failed_part", 0));
    char *shared = result->options;
    result->options = options_join(js_text_or(compilation, "options", ""), shared);
    free(shared);
    if (js_text(answer, "failed_library")) {
        free(result->link_options);
        result->link_options = xstrdup(js_text(answer, "failed_library"));
    }
}

struct result *build_job_result(struct build_job *build)
{
    const struct program *program = &build->request->program;
    const struct device *device = &build->compiler->device;
    struct job *job = &build->job;
    /* The pool refuses a job unprepared once its driver has faulted too often. */
    if (!build->current || !build->current->result)
        start_try(build);
    struct build_try *current = build->current;
    if (current->follow_up.failed)
        return continue_follow_up(build);
    read_logs(&(struct logs){&current->result->log, current->logs, current->log_count}, program,
              &current->submission, &current->result->diagnostics, &current->result->other_lines);
    if (plan_second_try(build)) {
        end_try(build);
        return NULL;
    }
    struct result *result = build->current->result;
    build->current->result = NULL;
    if (job->end == JOB_CANCELLED)
        job_set_end(job, JOB_CANCELLED, xstrdup(obstacle(program, build->compiler)));
    settle_options(result, &current->submission, job->answer);
    judge_build(result, job, program, build->compiler);
    const char *reason = reason_to_skip(program, build->compiler);
    if (reason)
        result_fail(result, OUTCOME_SKIPPED, NULL, NULL, reason);
    complete_from_text(result, program, build->wants);
    result->observed =
        observed_headers(js_get(job->answer, "opened"), program, &current->submission);
    explain_headers(build, result);
    if (quirk_of(device, QUIRK_BINARY_IS_ASSEMBLY))
        text_put(&result->assembly, text_view(&result->binary));
    if (build->wants->launch && result->outcome == OUTCOME_OK)
        keep_for_launch(build, &result->launchable);
    if (!follow_up_start(&current->follow_up, result, program, &current->submission,
                         js_text(js_get(job->order, "program"), "options")))
        return result;
    job_free(job);
    return NULL;
}

void build_job_free(struct build_job *build)
{
    end_try(build);
    if (build->current)
        list_free(&build->current->added_flags);
    free(build->current);
}
