#include "trace/builds.h"

#include "os/clock.h"
#include "os/system.h"
#include "trace/binaries.h"
#include "trace/opened_headers.h"

static bool creates(const struct trace_event *event)
{
    return starts_with(event->function, "clCreateProgram");
}

static bool has_word_of(const struct numbers *words, uint64_t word)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i] == word)
            return true;
    return false;
}

static void add_device(const struct traced_builds *builds, struct traced_call *call,
                       uint64_t handle, struct pending_build *pending)
{
    *APPEND(pending->device_handles.items, pending->device_handles.count) = handle;
    *APPEND(pending->devices.items, pending->devices.count) =
        traced_device(builds->devices, call, handle);
}

/* The driver has yet to check the application's list, so only those that it knows count. */
static void find_devices(const struct traced_builds *builds, struct traced_call *call,
                         struct pending_build *pending)
{
    const uint64_t *arguments = call->event.arguments;
    const bool of_context = creates(&call->event) || call_is(call, "clLinkProgram");
    const struct numbers valid = ask_numbers(
        call, of_context ? (struct trace_question){ASK_CONTEXT, CL_CONTEXT_DEVICES, arguments[0]}
                         : (struct trace_question){ASK_PROGRAM, CL_PROGRAM_DEVICES, arguments[0]});
    const struct numbers named =
        read_numbers(call, creates(&call->event) ? 0 : arguments[2], arguments[1]);
    for (size_t i = 0; i < valid.count; i++)
        if (!named.count || has_word_of(&named, valid.items[i]))
            add_device(builds, call, valid.items[i], pending);
    /* If the driver will not say, the application's word has to do, or else none. */
    for (size_t i = 0; !valid.count && i < size_max(named.count, 1); i++)
        add_device(builds, call, named.count ? named.items[i] : 0, pending);
    free(valid.items);
    free(named.items);
}

static void begin_building(struct traced_builds *builds, struct traced_call *call,
                           struct pending_build *pending)
{
    struct traced_programs *programs = &builds->programs;
    struct traced_text *text =
        call_is(call, "clBuildProgram")
            ? texts_of_program(&programs->texts, call, call->event.arguments[0])
            : NULL;
    if (binary_origin(programs, text)) {
        char *options = read_string(call, call->event.arguments[3]);
        pending->text = text;
        pending->binary_options = options ? options : xstrdup("");
    } else {
        pending->program =
            programs_enter(programs, call, pending->devices.items,
                           &process_of(builds->processes, call->event.process)->lasting_options);
    }
}

struct pending_build build_begins(struct traced_builds *builds, struct traced_call *call,
                                  bool is_alone)
{
    struct pending_build pending = {.event = call->event, .opens_start = SIZE_MAX};
    if (!call->event.arguments[0])
        return pending;
    find_devices(builds, call, &pending);
    if (creates(&call->event))
        pending.text = texts_capture(&builds->programs.texts, call);
    else if (pending.devices.count)
        begin_building(builds, call, &pending);
    if (builds->refuses_binaries && call_is(call, "clCreateProgramWithBinary") &&
        !binary_origin(&builds->programs, pending.text))
        call->instruction = REFUSE_BINARY;
    if (pending.program && pending.program->step != STEP_LINK &&
        unit_may_include(*pending.program->units)) {
        call->instruction = WATCH_OPENS;
        pending.opens_start =
            process_opens_start(process_of(builds->processes, call->event.process), is_alone);
    }
    return pending;
}

/* The driver's cache has spared the compiler, so it gets the text again with a new comment. */
static void compile_anew(const struct pending_build *pending, struct traced_call *call)
{
    const struct translation_unit *unit = *pending->program->units;
    const struct trace_question context = {ASK_PROGRAM, CL_PROGRAM_CONTEXT,
                                           call->event.arguments[0]};
    char *text = xformat("%s\n\n/* clprobe %lu %f */\n", text_view(&unit->text->bytes),
                         process_id(), clock_seconds());
    ask_trial(call, pending->program->step == STEP_BUILD ? TRIAL_BUILD : TRIAL_COMPILE,
              ask_number(call, context, 0), *pending->device_handles.items, text,
              unit->options.exact);
    free(text);
}

/* `call` is NULL if the process is gone. */
static void take_headers(struct traced_builds *builds, struct pending_build *pending,
                         struct traced_call *call, bool is_good)
{
    if (pending->opens_start == SIZE_MAX)
        return;
    const struct traced_process *process = process_of(builds->processes, pending->event.process);
    struct translation_unit *unit = *pending->program->units;
    struct list opened = {0};
    process_opens(process, pending->opens_start, &opened);
    if (!opened.count && is_good && !unit->was_seen && !unit->was_tried && !unit->embedded_name &&
        !headers_are_evident(unit)) {
        unit->was_tried = true;
        compile_anew(pending, call);
        process_opens(process, pending->opens_start, &opened);
    }
    /* Refused options keep the compiler from starting, so then it has rightly opened nothing. */
    const int64_t status = call ? call->event.status : CL_SUCCESS;
    unit->was_seen |=
        opened.count || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
    headers_take_opened(unit, &opened);
    if (!unit->header_count && (is_good || !unit->was_seen))
        headers_assume(unit);
    list_free(&opened);
    pending->opens_start = SIZE_MAX;
}

static void add_news(const struct traced_builds *builds, const js *entry)
{
    if (entry && !js_is(entry, "status", "ok"))
        js_push(builds->news, js_share(entry));
}

/* With any other, the call was wrong and no compiler ran. */
static bool is_compilers_verdict(int status)
{
    return status != CL_INVALID_PROGRAM && status != CL_INVALID_VALUE &&
           status != CL_INVALID_DEVICE && status != CL_INVALID_CONTEXT &&
           status != CL_INVALID_OPERATION;
}

static int failure_of(enum build_step step)
{
    static const int codes[] = {[STEP_BUILD] = CL_BUILD_PROGRAM_FAILURE,
                                [STEP_COMPILE] = CL_COMPILE_PROGRAM_FAILURE,
                                [STEP_LINK] = CL_LINK_PROGRAM_FAILURE};
    return codes[step];
}

static bool is_any_in_error(const struct pending_build *pending)
{
    for (size_t i = 0; i < pending->devices.count; i++)
        if (pending->accounts[i].state == CL_BUILD_ERROR)
            return true;
    return false;
}

/* The call's error is that of all devices, unless their states tell them apart. */
static bool has_failed(const struct pending_build *pending, size_t device, int returned)
{
    const int32_t state = pending->accounts[device].state;
    return is_any_in_error(pending) ? state == CL_BUILD_ERROR || state == CL_BUILD_NONE
                                    : returned != CL_SUCCESS;
}

static bool has_any_failed(const struct pending_build *pending, int returned)
{
    return returned != CL_SUCCESS || is_any_in_error(pending);
}

static void enter_binary(struct traced_builds *builds, struct pending_build *pending)
{
    if (pending->binary_options && !pending->program)
        pending->program = programs_enter_text(&builds->programs, pending->text,
                                               pending->binary_options, pending->devices.items);
}

static void take_accounts(struct traced_builds *builds, struct pending_build *pending,
                          struct traced_call *call)
{
    const uint64_t handle = call->event.result;
    const uint64_t *devices = pending->device_handles.items;
    const int returned = (int)call->event.status;
    pending->seconds = (double)call->event.nanoseconds / 1e9;
    pending->accounts = xcalloc(pending->devices.count, sizeof *pending->accounts);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct trace_question state = {ASK_BUILD, CL_PROGRAM_BUILD_STATUS, handle,
                                             devices[i]};
        pending->accounts[i].state = (int32_t)ask_number(call, state, (uint32_t)CL_BUILD_NONE);
        account_ask_log(&pending->accounts[i], call, handle, devices[i]);
    }
    if (!pending->program)
        return;
    if (handle)
        programs_bind(&builds->programs, call, handle, pending->program);
    take_headers(builds, pending, call, !has_any_failed(pending, returned));
    for (size_t i = 0; i < pending->devices.count; i++)
        if (!has_failed(pending, i, returned))
            account_ask_kernels(&pending->accounts[i], pending->program, &pending->devices.items[i],
                                call, handle, devices[i]);
}

/* `call` is NULL if the process is gone. */
static int judge_devices(struct traced_builds *builds, struct pending_build *pending,
                         struct traced_call *call, int returned)
{
    if (has_any_failed(pending, returned))
        enter_binary(builds, pending);
    if (!pending->program)
        return returned;
    const int status =
        returned || !is_any_in_error(pending) ? returned : failure_of(pending->program->step);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct ending_of_build ending = {
            .device = &pending->devices.items[i],
            .outcome = has_failed(pending, i, returned) ? OUTCOME_FAILED : OUTCOME_OK,
            .function = pending->event.function,
            .status = status,
            .seconds = pending->seconds,
            .call = call,
            .device_handle = pending->device_handles.items[i]};
        add_news(builds,
                 outcome_add(pending->program, &ending, &pending->accounts[i], &builds->origins));
    }
    programs_publish(&builds->programs, pending->program);
    return status;
}

static bool is_building(const struct pending_build *pending)
{
    return pending->program || pending->binary_options;
}

void build_calls_back(struct traced_builds *builds, struct pending_build *pending,
                      struct traced_call *call)
{
    if (is_building(pending) && !pending->accounts)
        take_accounts(builds, pending, call);
}

/* A module or a binary that the driver turns down never gets to a build. */
static void note_refused_text(struct traced_builds *builds, const struct pending_build *pending,
                              const struct ending_of_build *ending)
{
    struct traced_program *program =
        programs_enter_text(&builds->programs, pending->text, "", ending->device);
    add_news(builds, outcome_add(program, ending, &(struct build_account){0}, &builds->origins));
    programs_publish(&builds->programs, program);
}

/* For SPIR-V, CL_INVALID_VALUE is also how a driver says that the module is ill-formed. */
static bool is_text_refused(const struct traced_text *text, int status)
{
    if (!text || text->form == FORM_SOURCE || !text->bytes.length)
        return false;
    return text->form == FORM_SPIRV ? status != CL_INVALID_CONTEXT : is_compilers_verdict(status);
}

struct build_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                               struct traced_call *call)
{
    const struct trace_event *event = &call->event;
    const int status = (int)event->status;
    if (creates(event) && event->result) {
        texts_bind(&builds->programs.texts, call, event->result, pending->text);
        programs_bind(&builds->programs, call, event->result,
                      binary_origin(&builds->programs, pending->text));
    } else if (creates(event) && is_text_refused(pending->text, status) && pending->devices.count) {
        note_refused_text(builds, pending,
                          &(struct ending_of_build){pending->devices.items, OUTCOME_FAILED,
                                                    event->function, status, NULL, -1});
        return (struct build_result){status, true};
    }
    if (!is_building(pending) || !is_compilers_verdict(status))
        return (struct build_result){status, false};
    if (!pending->accounts)
        take_accounts(builds, pending, call);
    return (struct build_result){judge_devices(builds, pending, call, status), true};
}

/* A driver may also call back for a call that it refuses, and leave the states untouched. */
static bool states_tell_outcome(const struct pending_build *pending)
{
    for (size_t i = 0; i < pending->devices.count; i++)
        if (pending->accounts[i].state != CL_BUILD_SUCCESS)
            return is_any_in_error(pending);
    return true;
}

void build_is_cut_off(struct traced_builds *builds, struct pending_build *pending,
                      enum outcome outcome, const char *detail)
{
    if (pending->accounts && states_tell_outcome(pending)) {
        judge_devices(builds, pending, NULL, CL_SUCCESS);
        return;
    }
    take_headers(builds, pending, NULL, false);
    enter_binary(builds, pending);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct ending_of_build ending = {&pending->devices.items[i],
                                               pending->accounts ? OUTCOME_TIMED_OUT : outcome,
                                               pending->event.function,
                                               0,
                                               detail,
                                               -1};
        if (pending->program)
            add_news(builds, outcome_add(pending->program, &ending, &(struct build_account){0},
                                         &builds->origins));
        else if (pending->text)
            note_refused_text(builds, pending, &ending);
    }
    if (pending->program)
        programs_publish(&builds->programs, pending->program);
}

void pending_build_free(struct pending_build *pending)
{
    for (size_t i = 0; pending->accounts && i < pending->devices.count; i++)
        account_free(&pending->accounts[i]);
    free(pending->binary_options);
    free(pending->accounts);
    free(pending->device_handles.items);
    free(pending->devices.items);
}
