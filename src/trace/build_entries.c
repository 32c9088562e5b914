/* Makes one of the report's builds from what a driver says of a build inside the application. */
#include "trace/builds.h"

#include "compile/log/log.h"
#include "compile/option_search.h"
#include "compile/verdict.h"
#include "device/quirks.h"
#include "opencl/errors.h"
#include "source/scan/scan.h"

static void add_kernel(struct kernels *kernels, const char *name, uint64_t arity)
{
    struct kernel *kernel = kernels_add_named(kernels, name);
    kernel->arity = (struct figure){true, arity != UINT64_MAX, arity != UINT64_MAX ? arity : 0};
    kernel->resources[RESOURCE_LOCAL_MEMORY].asked = true;
}

/* Adds by name the arities of the kernels whose heads no macro or condition can change. */
static void add_written_arities(struct map *arities, const struct program *program)
{
    AUTO(scan_free) struct scan scan = {0};
    if (program->form == FORM_SOURCE && program->input_count)
        scan_program(&scan, program, NULL);
    EACH (file, scan.files, scan.file_count)
        EACH (head, (*file)->matches.items, (*file)->matches.count)
            if (head->kind == MATCH_KERNEL && head->parameters.arity_known &&
                head->parameters.is_plain && scan_reach(&scan, *file, head) == REACH_ALWAYS)
                map_put(arities, head->name)->number = head->parameters.arity;
}

/* For a driver on which creating a kernel may crash the application. */
static void ask_kernel_names(struct kernels *kernels, const struct traced_program *program,
                             struct traced_call *call)
{
    AUTO(map_free) struct map arities = {0};
    AUTO(list_free) struct list names = {0};
    AUTO_FREE char *all =
        ask_text(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_KERNEL_NAMES, call->event.result));
    EACH (unit, program->units, program->unit_count)
        add_written_arities(&arities, &(*unit)->program);
    list_split(&names, all, ";");
    EACH (name, names.items, names.count)
        add_kernel(kernels, *name, map_number(&arities, *name, UINT64_MAX));
}

static void create_kernels(struct kernels *kernels, struct traced_call *call)
{
    AUTO_NUMBERS handles = ask_numbers(call, QUESTION(ASK_KERNELS, 0, call->event.result));
    EACH (handle, handles.items, handles.count) {
        AUTO_FREE char *name =
            ask_text(call, QUESTION(ASK_KERNEL, CL_KERNEL_FUNCTION_NAME, *handle));
        add_kernel(kernels, name,
                   ask_number(call, QUESTION(ASK_KERNEL, CL_KERNEL_NUM_ARGS, *handle), UINT64_MAX));
    }
}

static struct trace_question about_build(const struct build_device *device,
                                         const struct traced_call *call, uint32_t code)
{
    return QUESTION(ASK_BUILD, code, call->event.result, device->handle);
}

/* The program's earlier build on the device with that outcome and error, or NULL. */
static struct build *find_build(const struct traced_program *program,
                                const struct build_device *device, enum outcome outcome,
                                const char *error)
{
    EACH (build, program->builds.items, program->builds.count)
        if (equal(build->device, id_of(device->device.entry)) &&
            build->verdict.outcome == outcome && (!error || equal(build->error, error)))
            return build;
    return NULL;
}

void ask_kernels(struct build_device *device, const struct traced_program *program,
                 struct traced_call *call)
{
    if (program->step == STEP_COMPILE || find_build(program, device, OUTCOME_OK, NULL))
        return;
    /* Intel's driver crashes if it is asked for the kernels of anything but an executable. */
    const struct trace_question type = about_build(device, call, CL_PROGRAM_BINARY_TYPE);
    if (program->step == STEP_LINK &&
        ask_number(call, type, 0) != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return;
    if (quirk_of(&device->device, QUIRK_UNSAFE_KERNELS))
        ask_kernel_names(&device->kernels, program, call);
    else
        create_kernels(&device->kernels, call);
}

void ask_state_and_log(struct build_device *device, struct traced_call *call)
{
    const struct trace_question state = about_build(device, call, CL_PROGRAM_BUILD_STATUS);
    struct text *log = &device->log;
    device->state = (int32_t)ask_number(call, state, (uint32_t)CL_BUILD_NONE);
    if (!ask(call, about_build(device, call, CL_PROGRAM_BUILD_LOG), log))
        text_truncate(log, 0);
    while (log->length && !log->data[log->length - 1])
        text_truncate(log, log->length - 1);
    for (size_t i = 0; i < log->length; i++)
        if (!log->data[i])
            log->data[i] = '\n';
}

static void read_log(struct build *build, const struct text *log, struct translation_unit *unit)
{
    if (!unit->program.input_count)
        return;
    struct span span = {unit->program.inputs[0], 0, 1, 1};
    const struct submission submission = {
        .spans = &span, .span_count = 1, .embedded_headers = unit->embedded};
    read_logs(&(struct logs){log, &(struct log_part){0}, 1}, &unit->program, &submission,
              &build->diagnostics, &build->other_lines);
    text_add(&build->log, log->data, log->length);
}

/* A link stands for the compilations in it, so it gets their logs and their times too. */
static void gather_logs(struct build *build, const struct traced_program *program,
                        const struct text *log)
{
    struct translation_unit *first = program->units[0];
    for (size_t i = 0; program->step == STEP_LINK && i < program->unit_count; i++) {
        read_log(build, &program->units[i]->log, program->units[i]);
        build->seconds += build->seconds < 0 ? 0 : program->units[i]->seconds;
    }
    read_log(build, log, first);
    if (program->step == STEP_COMPILE) {
        text_truncate(&first->log, 0);
        text_add(&first->log, log->data, build->verdict.outcome == OUTCOME_OK ? log->length : 0);
        first->seconds = build->seconds < 0 ? 0 : build->seconds;
    }
}

/* Only links are tried again. They print nothing, and their options are too plain to crash on. */
static void seek_refused_options(struct build *build, struct traced_call *call, uint64_t device)
{
    AUTO(option_search_free) struct option_search search = {0};
    bool goes_on = option_search_start(&search, build);
    EACH (option, search.options.items, search.options.count)
        goes_on = goes_on && option->kind != BUILD_OPTION_STRAY;
    while (goes_on) {
        AUTO_FREE char *options = option_search_string(&search);
        const bool links =
            ask_trial(call, TRIAL_LINK, call->event.arguments[0], device, EMPTY_KERNEL, options);
        goes_on = !call->broken && option_search_step(&search, links, build);
    }
}

static struct build new_build(const struct traced_program *program, const struct device *device,
                              const char *archive_path)
{
    const struct translation_unit *first = program->units[0];
    struct text name = {0};
    struct build build = {.program = program->index,
                          .count = 1,
                          .device = xstrdup(id_of(device->entry)),
                          .form = first->text->form,
                          .verbatim = true,
                          .options = xstrdup(first->options.exact),
                          .link_options = copy_string(program->link_options)};
    EACH (unit, program->units, program->unit_count) {
        list_add_owned(&build.files, path_join(archive_path, (*unit)->text->file));
        text_separate(&name, " ");
        text_put(&name, (*unit)->text->file);
    }
    build.name = text_take(&name);
    list_extend(&build.search_path, &first->program.search_path);
    return build;
}

void enter_build(struct traced_builds *builds, const struct pending_build *pending,
                 struct build_device *device, const struct build_ending *ending)
{
    struct traced_program *program = pending->program;
    AUTO_FREE char *error = ending->outcome == OUTCOME_FAILED ? error_name(ending->status) : NULL;
    struct build *build = find_build(program, device, ending->outcome, error);
    if (build) {
        build->count++;
        return;
    }
    build = APPEND(program->builds.items, program->builds.count);
    *build = new_build(program, &device->device, builds->programs.archive->path);
    build->seconds = ending->seconds;
    build->kernels = device->kernels;
    device->kernels = (struct kernels){0};
    if (ending->outcome != OUTCOME_OK)
        build_fail(build, ending->outcome, error, pending->event.function, ending->detail);
    gather_logs(build, program, &device->log);
    complete_build(build, &program->units[0]->program, &device->device);
    if (ending->call && ending->outcome == OUTCOME_FAILED && program->step == STEP_LINK)
        seek_refused_options(build, ending->call, device->handle);
    origins_apply(&builds->origins, build, program->units, program->unit_count);
    if (build->verdict.outcome != OUTCOME_OK)
        *APPEND(builds->news.items, builds->news.count) = *build;
}
