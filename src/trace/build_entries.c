#include "trace/build_entries.h"

#include "compile/entry.h"
#include "compile/log/locate.h"
#include "compile/option_search.h"
#include "compile/verdict.h"
#include "device/quirks.h"
#include "opencl/errors.h"
#include "source/scan/scan.h"

static void add_kernel(js *records, const char *name, js *arity)
{
    js *record = js_push(records, js_object());
    js_set_text(record, "name", name);
    js_set(record, "arity", arity);
    js_set(js_set(record, "resources", js_object()), "local_mem_size", NULL);
}

/* By name, for the kernels whose heads no macro or condition can change. */
static void add_written_arities(js *arities, const struct program *program)
{
    struct scan scan = {0};
    if (program->form == FORM_SOURCE && program->input_count)
        scan_program(&scan, program, NULL);
    for (size_t f = 0; f < scan.file_count; f++) {
        const struct scanned_file *file = scan.files[f];
        for (size_t i = 0; i < file->matches.count; i++) {
            const struct kernel_match *head = &file->matches.items[i];
            if (head->kind == MATCH_KERNEL && head->parameters.arity_known &&
                head->parameters.is_plain && scan_reach(&scan, file, head) == REACH_ALWAYS)
                js_set_uint(arities, head->name, head->parameters.arity);
        }
    }
    scan_free(&scan);
}

static void ask_kernel_names(js *records, const struct traced_program *traced,
                             struct traced_call *call, uint64_t program)
{
    js *arities = js_object();
    for (size_t i = 0; i < traced->unit_count; i++)
        add_written_arities(arities, &traced->units[i]->program);
    struct list names = {0};
    char *string =
        ask_text(call, (struct trace_question){ASK_PROGRAM, CL_PROGRAM_KERNEL_NAMES, program});
    list_split(&names, string, ";");
    for (size_t i = 0; i < names.count; i++)
        add_kernel(records, names.items[i], js_share(js_get(arities, names.items[i])));
    js_free(arities);
    free(string);
    list_free(&names);
}

static void ask_kernels(js *records, struct traced_call *call, uint64_t program)
{
    const struct numbers kernels =
        ask_numbers(call, (struct trace_question){ASK_KERNELS, 0, program});
    for (size_t i = 0; i < kernels.count; i++) {
        char *name = ask_text(
            call, (struct trace_question){ASK_KERNEL, CL_KERNEL_FUNCTION_NAME, kernels.items[i]});
        const uint64_t arity = ask_number(
            call, (struct trace_question){ASK_KERNEL, CL_KERNEL_NUM_ARGS, kernels.items[i]},
            UINT64_MAX);
        add_kernel(records, name, arity == UINT64_MAX ? NULL : js_uint(arity));
        free(name);
    }
    free(kernels.items);
}

/* Intel's driver crashes if it is asked for the kernels of anything else. */
static bool is_executable(const struct traced_program *program, struct traced_call *call,
                          uint64_t handle, uint64_t device)
{
    const struct trace_question type = {ASK_BUILD, CL_PROGRAM_BINARY_TYPE, handle, device};
    return program->step == STEP_BUILD ||
           (program->step == STEP_LINK &&
            ask_number(call, type, 0) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

void account_ask_kernels(struct build_account *account, const struct traced_program *program,
                         const struct device *device, struct traced_call *call,
                         uint64_t program_handle, uint64_t device_handle)
{
    JS_EACH (build, program->builds)
        if (js_is(build, "device", id_of(device->entry)) && js_is(build, "status", "ok"))
            return;
    if (!is_executable(program, call, program_handle, device_handle))
        return;
    account->kernels = js_array();
    if (quirk_of(device, QUIRK_UNSAFE_KERNELS))
        ask_kernel_names(account->kernels, program, call, program_handle);
    else
        ask_kernels(account->kernels, call, program_handle);
}

void account_ask_log(struct build_account *account, struct traced_call *call,
                     uint64_t program_handle, uint64_t device_handle)
{
    const struct trace_question question = {ASK_BUILD, CL_PROGRAM_BUILD_LOG, program_handle,
                                            device_handle};
    struct text *log = &account->log;
    if (!ask(call, question, log))
        text_truncate(log, 0);
    while (log->length && !log->data[log->length - 1])
        text_truncate(log, log->length - 1);
    for (size_t i = 0; i < log->length; i++)
        if (!log->data[i])
            log->data[i] = '\n';
}

void account_free(struct build_account *account)
{
    text_free(&account->log);
    js_free(account->kernels);
}

static void read_log(struct result *result, const struct text *log,
                     const struct translation_unit *unit)
{
    if (!unit->program.input_count)
        return;
    struct span span = {unit->program.inputs[0], 0, 1, 1};
    const struct submission submission = {
        .spans = &span, .span_count = 1, .embedded = unit->embedded};
    read_logs(&(struct logs){log, &(struct log_part){0}, 1}, &unit->program, &submission,
              &result->diagnostics, &result->other_lines);
    text_add(&result->log, log->data, log->length);
}

static struct result *new_result(const struct traced_program *program,
                                 const struct ending_of_build *ending)
{
    const struct translation_unit *first = program->units[0];
    struct result *result = xcalloc(1, sizeof *result);
    *result = (struct result){.device = xstrdup(id_of(ending->device->entry)),
                              .form = first->text->form,
                              .verbatim = true,
                              .options = xstrdup(first->options.exact),
                              .seconds = ending->seconds};
    if (program->link_options)
        result->link_options = xstrdup(program->link_options);
    list_extend(&result->files, &program->recipe.files);
    list_extend(&result->search_path, &first->program.search_path);
    js *error = ending->outcome == OUTCOME_FAILED ? error_name(ending->status) : NULL;
    if (ending->outcome != OUTCOME_OK)
        result_fail(result, ending->outcome, js_as_text(error), ending->function, ending->detail);
    js_free(error);
    return result;
}

static bool has_happened(const struct traced_program *program, const struct result *result)
{
    JS_EACH (build, program->builds) {
        const char *error = js_text(build, "error");
        if (js_is(build, "device", result->device) &&
            js_is(build, "status", "ok") == (result->outcome == OUTCOME_OK) &&
            js_is(build, "status", "timed_out") == (result->outcome == OUTCOME_TIMED_OUT) &&
            (error == result->error || equal(error, result->error))) {
            js_set_uint(build, "count", js_uint_or(build, "count", 1) + 1);
            return true;
        }
    }
    return false;
}

static void gather_logs(struct result *result, const struct traced_program *program,
                        const struct text *log)
{
    struct translation_unit *first = program->units[0];
    for (size_t i = 0; program->step == STEP_LINK && i < program->unit_count; i++) {
        read_log(result, &program->units[i]->log, program->units[i]);
        result->seconds += result->seconds < 0 ? 0 : program->units[i]->seconds;
    }
    read_log(result, log, first);
    if (program->step == STEP_COMPILE) {
        text_truncate(&first->log, 0);
        text_add(&first->log, log->data, result->outcome == OUTCOME_OK ? log->length : 0);
        first->seconds = result->seconds;
    }
}

/* Only links are tried again. They print nothing, and their options are too plain to crash on. */
static void seek_refused_options(struct result *result, const struct ending_of_build *ending)
{
    struct option_search search = {0};
    bool goes_on = result->outcome == OUTCOME_FAILED && equal(result->call, "clLinkProgram") &&
                   option_search_start(&search, result);
    for (size_t i = 0; i < search.options.count; i++)
        goes_on = goes_on && search.options.items[i].kind != BUILD_OPTION_STRAY;
    while (goes_on) {
        char *options = option_search_string(&search);
        const bool links = ask_trial(ending->call, TRIAL_LINK, ending->call->event.arguments[0],
                                     ending->device_handle, EMPTY_KERNEL, options);
        goes_on = !ending->call->broken && option_search_step(&search, links, result);
        free(options);
    }
    option_search_free(&search);
}

js *outcome_add(struct traced_program *program, const struct ending_of_build *ending,
                const struct build_account *account, struct origins *origins)
{
    struct result *result = new_result(program, ending);
    if (has_happened(program, result)) {
        result_free(result);
        return NULL;
    }
    gather_logs(result, program, &account->log);
    if (result->outcome == OUTCOME_OK)
        JS_EACH (record, account->kernels)
            kernels_add(&result->kernels, record);
    complete_result(result, &program->units[0]->program, ending->device);
    if (ending->call)
        seek_refused_options(result, ending);
    origins_apply(origins, result, program->units, program->unit_count);
    js *entry = js_push(program->builds, build_entry(result, &program->recipe, program->index));
    js_set_uint(entry, "count", 1);
    result_free(result);
    return entry;
}
