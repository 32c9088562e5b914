#include "compile/build_job.h"

#include "compile/kernels/kernels.h"
#include "compile/log/log.h"
#include "compile/retries.h"
#include "compile/verdict.h"
#include "device/quirks.h"
#include "model/device.h"
#include "os/file.h"

#include <inttypes.h>

/* One attempt at the build. */
struct build_try {
    /* These three say how the next try differs from the last. */
    enum delivery delivery;
    struct list added_flags;
    bool tries_each_kernel;

    struct submission submission;
    /* What the worker's records have given so far. */
    struct result *result;
    struct log_part *logs;
    size_t log_count;
    /* The final result, once there is one. The one above then only gathers a follow-up's log. */
    struct result *concluded;
    struct follow_up follow_up;
};

/* A target stands in for a compiler, but not for the way in which a driver links. */
static const char *reason_to_skip(const struct build_job *task)
{
    const struct compile_options *options = task->request->program.options;
    const char *link_options = task->current->submission.spec.link_options;
    if (!task->compiler->is_target)
        return NULL;
    if (options->compile_only || options_have(link_options, "-create-library"))
        return "a target builds only whole programs, not objects or libraries";
    return has_vendors_option(link_options)
               ? "what a target makes of a vendor's link options is unknown"
               : NULL;
}

/* Why the compiler is not even tried, or NULL. Some drivers hang on what they cannot take. */
static const char *reason_not_to_try(const struct build_job *task)
{
    const struct program *program = &task->request->program;
    const struct compiler *taker = task->compiler;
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
    return string_or(reason_to_skip(task), task->current->submission.routes.failure);
}

/* Ours go first, so that a dangling -D or -I in the user's string cannot swallow them. */
static void put_added_flags(struct program_spec *spec, const struct list *flags)
{
    struct text options = {0};
    EACH (flag, flags->items, flags->count)
        text_format(&options, "%s ", *flag);
    text_put(&options, spec->options);
    free(spec->options);
    spec->options = text_take(&options);
}

static void start_try(struct build_job *task)
{
    const struct program *program = &task->request->program;
    const struct device *device = &task->compiler->device;
    if (!task->current) {
        task->current = xcalloc(1, sizeof *task->current);
        task->current->delivery = program->options->verbatim ? DELIVER_VERBATIM : DELIVER_PLAINLY;
        added_flags_choose(&task->current->added_flags, program, device, task->wants);
    }
    struct build_try *current = task->current;
    struct submission *submission = &current->submission;
    current->result = result_new(task->request->recipe, task->compiler);
    if (!current->concluded) {
        submission_prepare(submission, program, device, current->delivery);
        put_added_flags(&submission->spec, &current->added_flags);
    }
    if (task->wants->launch) {
        static uint64_t serial;
        free(submission->spec.key);
        submission->spec.key = xformat("%" PRIu64, ++serial);
        submission->spec.is_lasting = task->job.may_grow = task->wants->lasting;
    }
}

/* A macro in the option string can bring the text in too. */
static bool mentions(const struct build_job *task, const char *text)
{
    const char *options = task->current->submission.spec.options;
    return program_mentions(&task->request->program, text) || contains(options, text);
}

static bool prepare(struct job *job)
{
    struct build_job *task = job->context;
    start_try(task);
    const struct device *device = &task->compiler->device;
    const struct build_wants *wants = task->wants;
    const struct submission *submission = &task->current->submission;
    const bool is_target = task->compiler->is_target;
    const struct build_order order = {
        .program = submission->spec,
        .signatures = asks_for_signatures(&task->request->program, device, wants),
        .resources = wants->resources,
        .binary = wants->binary || (wants->assembly && !is_target),
        .assembly = wants->assembly,
        .attributes = !quirk_of(device, QUIRK_UNSAFE_ATTRIBUTES),
        .local_memory = !quirk_of(device, QUIRK_HIDES_LOCAL_MEMORY),
        .private_memory = !quirk_of(device, QUIRK_HIDES_PRIVATE_MEMORY),
        .each_kernel = task->current->tries_each_kernel,
        .overloads = is_target && mentions(task, "overloadable"),
        .ellipsis = is_target && mentions(task, "..."),
    };
    job->order = codec_encode(&build_order_codec, &order);
    js_merge(job->order, task->compiler->address);
    text_add(&job->data, submission->data.data, submission->data.length);
    return !reason_not_to_try(task);
}

static bool take_record(struct job *job, const js *json, const char *data, size_t length)
{
    struct build_try *current = ((struct build_job *)job->context)->current;
    struct result *result = current->result;
    struct build *build = &result->build;
    struct build_record record = {0};
    codec_decode(&build_record_codec, &record, json);
    if (record.kind == RECORD_KERNEL) {
        *APPEND(build->kernels.items, build->kernels.count) = record.kernel;
    } else if (record.kind == RECORD_LOG) {
        *APPEND(current->logs, current->log_count) =
            (struct log_part){build->log.length, record.compilation};
        text_add(&build->log, data, length);
    } else if (record.kind != RECORD_OTHER) {
        text_add(record.kind == RECORD_BINARY ? &result->binary : &result->assembly, data, length);
    }
    return record.kind != RECORD_OTHER;
}

/* One bit for each option that lasts, among those of the program and of its first so many parts. */
static unsigned lasting_options(const struct compile_options *options, size_t part_count,
                                const struct device *device)
{
    static const char *const lasting[] = LASTING_OPTIONS;
    AUTO(text_free) struct text flags = {0};
    unsigned bits = 0;
    add_exact_options(&flags, options, device);
    add_users_flags(&flags, options, device);
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        bits |= (unsigned)options_have(flags.data, lasting[i]) << i;
    EACH (part, options->parts, size_min(part_count, options->part_count))
        bits |= lasting_options(part, 0, device);
    return bits;
}

void build_job_init(struct build_job *task, const struct request *request,
                    const struct compiler *compiler, const struct build_wants *wants)
{
    *task = (struct build_job){
        .job = {.prepare = prepare,
                .on_record = take_record,
                .context = task,
                .heavy = true,
                .weight = request_weight(request)},
        .request = request,
        .compiler = compiler,
        .wants = wants,
    };
    /* Avoid a worker in which an earlier build's option would hold for this one's first part. */
    if (quirk_of(&compiler->device, QUIRK_KEEPS_WARNING_OPTIONS)) {
        task->job.leaves = lasting_options(request->program.options, SIZE_MAX, &compiler->device);
        task->job.avoids = ~lasting_options(request->program.options, 1, &compiler->device);
    }
}

/* Whether the compiler says that it cannot find a header which clprobe has found. */
static bool missed_a_header(const struct program *program, const struct build_try *current)
{
    const struct diagnostics *diagnostics = &current->result->build.diagnostics;
    EACH (error, diagnostics->items, diagnostics->count) {
        const char *message = error->message;
        if (!contains(message, "' file not found") && !contains(message, "open source file"))
            continue;
        /* Where <name> is looked for is the driver's choice, once it has had every -I. */
        if ((contains(message, "<angled>") || contains(error->place.source, "<")) &&
            !current->submission.spec.search)
            continue;
        for (size_t f = 0; f < program->file_count; f++)
            if (program->files[f]->parent && contains(message, path_base(program->files[f]->path)))
                return true;
    }
    return false;
}

/* Changes what is asked, if the failure might be of clprobe's own making. */
static bool plan_second_try(struct build_job *task, const struct build_answer *answer)
{
    struct job *job = &task->job;
    struct build_try *current = task->current;
    const struct build *build = &current->result->build;
    const struct device *device = &task->compiler->device;
    const bool died = job->end == JOB_CRASHED || job->end == JOB_EXITED;
    if (!job->call || (!died && job->end != JOB_DONE))
        return false;
    if (!died && !answer->failure.error)
        return added_flags_restore_optimisation(&current->added_flags, build, device);
    /* Only a call for each kernel can show which of them is the cause. */
    const bool seeks_kernel = died && !current->tries_each_kernel &&
                              equal(job->call, "clCreateKernelsInProgram") &&
                              device_version(device->entry) >= 102;
    current->tries_each_kernel |= seeks_kernel;
    /* An earlier build may have left the driver in a bad state. */
    if (seeks_kernel || (died && job->worker_was_used && !job->wants_fresh_worker)) {
        job->wants_fresh_worker = true;
        return true;
    }
    if (current->delivery == DELIVER_PLAINLY && missed_a_header(&task->request->program, current)) {
        current->delivery = DELIVER_EXPLICITLY;
        return true;
    }
    return added_flags_give_up(&current->added_flags, build);
}

/* Makes the job ready to be submitted again. */
static void forget_answer(struct build_job *task)
{
    job_free(&task->job);
    result_free(task->current->result);
    task->current->result = NULL;
    task->current->log_count = 0;
}

/* Hints and the report go by the options of the call that failed, or else of the first part. */
static void describe_submission(const struct build_job *task, const struct build_answer *answer)
{
    const struct program *program = &task->request->program;
    const struct submission *submission = &task->current->submission;
    const struct program_spec *spec = &submission->spec;
    const char *own = program_spec_compilation(spec, (size_t)answer->failed_part.value)->options;
    struct build *build = &task->current->result->build;
    build->form = program->form;
    build->options = options_join(string_or(own, ""), spec->options);
    build->link_options = copy_string(string_or(answer->failed_library, spec->link_options));
    list_extend(&build->search_path, &program->search_path);
    if (task->wants->source && program->form == FORM_SOURCE)
        build->source = xstrdup(text_view(&submission->data));
}

static void explain_headers(const struct build_job *task, const struct build_answer *answer)
{
    const struct program *program = &task->request->program;
    const struct device *device = &task->compiler->device;
    struct header_routes *routes = &task->current->submission.routes;
    struct build *build = &task->current->result->build;
    const bool seen = map_count(&answer->opened) && answer->opens_complete == ANSWER_YES &&
                      !quirk_of(device, QUIRK_HIDES_OPENS);
    const struct header_evidence evidence = {
        seen ? &answer->opened : NULL, task->current->delivery != DELIVER_EXPLICITLY &&
                                           !quirk_of(device, QUIRK_IGNORES_WORKING_DIRECTORY)};
    task->current->result->observed = observed_headers(&answer->opened, program, routes, device);
    add_implied_options(&build->implied_options, routes, &evidence);
    if (task->wants->dependencies && program->computes_includes && !seen &&
        build->verdict.outcome == OUTCOME_OK)
        build_add_hint(build, CODE_HEADERS_UNSEEN,
                       "this compiler does not show which files it reads, so a header that a macro "
                       "names is followed only if its path can be read from the macros");
    for (size_t i = 0; i < program->file_count; i++) {
        const struct source_file *file = program->files[i];
        if (file->text->unsaved && !file->is_input &&
            (!file->inclusion_count || program->options->verbatim))
            build_add_hint(build, CODE_UNSAVED_IGNORED,
                           "the compiler finds %s by itself, so it read the saved file rather "
                           "than standard input",
                           file->path);
    }
    if (program->impostor && routes->working_directory)
        build_add_hint(build, CODE_HEADER_SHADOWED,
                       "%s was taken from the -I directories, as in cc; an application started "
                       "here may get the one in the working directory instead",
                       program->impostor);
}

/* A new worker would have to build the program again, from the same temporary files. */
static void keep_for_launch(struct submission *submission, struct launchable *launchable)
{
    codec_copy(&program_spec_codec, &launchable->spec, &submission->spec);
    text_add(&launchable->bytes, submission->data.data, submission->data.length);
    launchable->temporaries = submission->routes.temporaries;
    submission->routes.temporaries = (struct list){0};
}

static struct evidence evidence_of(const struct build_job *task, struct result *result)
{
    return (struct evidence){&result->build, &task->request->program, &task->compiler->device};
}

/* Completes the result of the last try. */
static void conclude(struct build_job *task, const struct build_answer *answer)
{
    struct result *result = task->current->result;
    struct build *build = &result->build;
    const struct evidence evidence = evidence_of(task, result);
    if (task->job.end == JOB_CANCELLED && reason_not_to_try(task))
        job_set_end(&task->job, JOB_CANCELLED, xstrdup(reason_not_to_try(task)));
    describe_submission(task, answer);
    judge_build(&evidence, &task->job, answer, task->compiler->is_approximate);
    if (reason_to_skip(task))
        build_fail(build, OUTCOME_SKIPPED, NULL, NULL, reason_to_skip(task));
    complete_from_text(build, evidence.program, task->wants);
    explain_headers(task, answer);
    if (quirk_of(evidence.device, QUIRK_BINARY_IS_ASSEMBLY))
        text_put(&result->assembly, text_view(&result->binary));
    if (task->wants->launch && build->verdict.outcome == OUTCOME_OK)
        keep_for_launch(&task->current->submission, &result->launchable);
}

/* False if the job must go to a worker again, for a second try or a follow-up. */
static bool take_answer(struct build_job *task, const struct build_answer *answer)
{
    struct build_try *current = task->current;
    struct build *build = &current->result->build;
    read_logs(&(struct logs){&build->log, current->logs, current->log_count},
              &task->request->program, &current->submission, &build->diagnostics,
              &build->other_lines);
    if (plan_second_try(task, answer)) {
        submission_free(&current->submission);
        return false;
    }
    conclude(task, answer);
    current->concluded = current->result;
    current->result = NULL;
    const struct evidence evidence = evidence_of(task, current->concluded);
    return !follow_up_start(&current->follow_up, &evidence, &current->submission);
}

/* False if one more build is needed. A follow-up that faults leaves the result as it is. */
static bool take_follow_up_answer(struct build_job *task, const struct build_answer *answer)
{
    struct build_try *current = task->current;
    const struct evidence evidence = evidence_of(task, current->concluded);
    return task->job.end != JOB_DONE ||
           !follow_up_step(&current->follow_up, &evidence, &current->submission,
                           text_view(&current->result->build.log), !answer->failure.error);
}

struct result *build_job_result(struct build_job *task)
{
    /* The pool refuses a job unprepared once its driver has faulted too often. */
    if (!task->current || !task->current->result)
        start_try(task);
    AUTO(build_answer_free) struct build_answer answer = {0};
    codec_decode(&build_answer_codec, &answer, task->job.answer);
    const bool is_over = task->current->concluded ? take_follow_up_answer(task, &answer)
                                                  : take_answer(task, &answer);
    forget_answer(task);
    return is_over ? result_share(task->current->concluded) : NULL;
}

void build_job_free(struct build_job *task)
{
    AUTO_FREE struct build_try *current = task->current;
    job_free(&task->job);
    if (!current)
        return;
    list_free(&current->added_flags);
    submission_free(&current->submission);
    result_free(current->result);
    free(current->logs);
    result_free(current->concluded);
    option_search_free(&current->follow_up.search);
}
