#include "trace/builds.h"

#include "os/system.h"

static bool creates(const struct trace_event *event)
{
    return starts_with(event->function, "clCreateProgram");
}

static void add_device(const struct traced_builds *builds, struct traced_call *call,
                       uint64_t handle, struct pending_build *pending)
{
    *APPEND(pending->devices, pending->device_count) =
        (struct build_device){handle, traced_device(builds->devices, call, handle)};
}

/* The driver has yet to check the application's list, so only the devices that it knows count. */
static void find_devices(const struct traced_builds *builds, struct traced_call *call,
                         struct pending_build *pending)
{
    const uint64_t *arguments = call->event.arguments;
    const bool of_context = creates(&call->event) || call_is(call, "clLinkProgram");
    AUTO_NUMBERS valid =
        (of_context ? ask_context_devices : ask_program_devices)(call, arguments[0]);
    AUTO_NUMBERS named = read_numbers(call, creates(&call->event) ? 0 : arguments[2], arguments[1]);
    EACH (handle, valid.items, valid.count)
        if (!named.count || numbers_have(&named, *handle))
            add_device(builds, call, *handle, pending);
    /* If the driver will not say, the application's list has to do, or else a nameless device. */
    for (size_t i = 0; !valid.count && i < size_max(named.count, 1); i++)
        add_device(builds, call, named.count ? named.items[i] : 0, pending);
}

static void begin_building(struct traced_builds *builds, struct traced_call *call,
                           struct pending_build *pending, bool is_alone)
{
    struct traced_programs *programs = &builds->programs;
    struct traced_process *process = process_of(builds->processes, call->event.process);
    struct traced_text *text =
        call_is(call, "clBuildProgram")
            ? texts_of_program(&programs->texts, call, call->event.arguments[0])
            : NULL;
    if (program_of_binary(programs, text)) {
        char *options = read_string(call, call->event.arguments[3]);
        pending->text = text;
        pending->binary_options = options ? options : xstrdup("");
        return;
    }
    struct traced_program *program = pending->program =
        programs_enter(programs, call, &pending->devices->device, &process->lasting_options);
    if (program && program->step != STEP_LINK && unit_may_include(*program->units)) {
        call->instruction = WATCH_OPENS;
        pending->watches_opens = true;
        pending->opens_start = process_opens_start(process, is_alone);
    }
}

struct pending_build build_begins(struct traced_builds *builds, struct traced_call *call,
                                  bool is_alone)
{
    struct pending_build pending = {.event = call->event};
    if (!call->event.arguments[0])
        return pending;
    find_devices(builds, call, &pending);
    if (creates(&call->event))
        pending.text = texts_capture(&builds->programs.texts, call);
    else if (pending.device_count)
        begin_building(builds, call, &pending, is_alone);
    if (builds->refuses_binaries && call_is(call, "clCreateProgramWithBinary") &&
        !program_of_binary(&builds->programs, pending.text))
        call->instruction = REFUSE_BINARY;
    return pending;
}

/* The driver's cache has spared the compiler, so the driver gets the text with a new comment. */
static void compile_anew(const struct pending_build *pending, struct traced_call *call)
{
    const struct translation_unit *unit = *pending->program->units;
    const uint64_t context =
        ask_number(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_CONTEXT, call->event.arguments[0]), 0);
    AUTO_FREE char *text = xformat("%s\n\n/* clprobe %lu %f */\n", text_view(&unit->text->bytes),
                                   process_id(), clock_seconds());
    ask_trial(call, pending->program->step == STEP_BUILD ? TRIAL_BUILD : TRIAL_COMPILE, context,
              pending->devices->handle, text, unit->options.exact);
}

/* `call` is NULL if the process is gone, and the build is then not good. */
static void take_headers(struct traced_builds *builds, struct pending_build *pending,
                         struct traced_call *call, bool is_good)
{
    if (!pending->watches_opens)
        return;
    const struct traced_process *process = process_of(builds->processes, pending->event.process);
    struct translation_unit *unit = *pending->program->units;
    AUTO(list_free) struct list opened = {0};
    process_opens(process, pending->opens_start, &opened);
    if (!opened.count && is_good && !unit->shows_opens && !unit->was_compiled_anew &&
        !unit->embedded_name && !headers_are_evident(unit)) {
        unit->was_compiled_anew = true;
        compile_anew(pending, call);
        process_opens(process, pending->opens_start, &opened);
    }
    /* Refused options keep the compiler from starting, so then it has rightly opened nothing. */
    const int64_t status = call ? call->event.status : CL_SUCCESS;
    unit->shows_opens |=
        opened.count || status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
    headers_take_opened(unit, &opened);
    if (!unit->header_count && (is_good || !unit->shows_opens))
        headers_assume(unit);
    pending->watches_opens = false;
}

/* With any other status, the call was wrong and no compiler ran. */
static bool is_compilers_verdict(int status)
{
    return status != CL_INVALID_PROGRAM && status != CL_INVALID_VALUE &&
           status != CL_INVALID_DEVICE && status != CL_INVALID_CONTEXT &&
           status != CL_INVALID_OPERATION;
}

static size_t devices_in_state(const struct pending_build *pending, int32_t state)
{
    size_t count = 0;
    EACH (device, pending->devices, pending->device_count)
        count += device->state == state;
    return count;
}

/* The call's error is that of all devices, unless their states tell them apart. */
static bool has_failed_on(const struct pending_build *pending, const struct build_device *device,
                          int returned)
{
    if (!devices_in_state(pending, CL_BUILD_ERROR))
        return returned != CL_SUCCESS;
    return device->state == CL_BUILD_ERROR || device->state == CL_BUILD_NONE;
}

static bool has_any_failed(const struct pending_build *pending, int returned)
{
    return returned != CL_SUCCESS || devices_in_state(pending, CL_BUILD_ERROR);
}

/* A module or a binary becomes a program of its own when the driver refuses it or dies on it. */
static void enter_text(struct traced_builds *builds, struct pending_build *pending)
{
    if (!pending->program && pending->text && pending->device_count)
        pending->program =
            programs_enter_text(&builds->programs, pending->text,
                                string_or(pending->binary_options, ""), &pending->devices->device);
}

static void ask_devices(struct traced_builds *builds, struct pending_build *pending,
                        struct traced_call *call)
{
    const int returned = (int)call->event.status;
    pending->is_over = true;
    pending->seconds = (double)call->event.nanoseconds / 1e9;
    EACH (device, pending->devices, pending->device_count)
        ask_state_and_log(device, call);
    EACH (device, pending->devices, pending->device_count)
        programs_note_built(&builds->programs, call, call->event.result, device->handle,
                            pending->program ? pending->program
                                             : program_of_binary(&builds->programs, pending->text));
    if (!pending->program)
        return;
    if (call->event.result)
        map_put(&builds->programs.by_handle, HANDLE_KEY(call, call->event.result))->pointer =
            pending->program;
    take_headers(builds, pending, call, !has_any_failed(pending, returned));
    EACH (device, pending->devices, pending->device_count)
        if (!has_failed_on(pending, device, returned))
            ask_kernels(device, pending->program, call);
}

/* Returns the status that the call stands for. `call` is NULL if the process is gone. */
static int judge_devices(struct traced_builds *builds, struct pending_build *pending,
                         struct traced_call *call, int returned)
{
    static const int failures[] = {[STEP_BUILD] = CL_BUILD_PROGRAM_FAILURE,
                                   [STEP_COMPILE] = CL_COMPILE_PROGRAM_FAILURE,
                                   [STEP_LINK] = CL_LINK_PROGRAM_FAILURE};
    const bool is_good = !has_any_failed(pending, returned);
    if (!is_good)
        enter_text(builds, pending);
    if (!pending->program)
        return returned;
    const int status = returned || is_good ? returned : failures[pending->program->step];
    EACH (device, pending->devices, pending->device_count) {
        const enum outcome outcome =
            has_failed_on(pending, device, returned) ? OUTCOME_FAILED : OUTCOME_OK;
        const struct build_ending ending = {outcome, status, NULL, pending->seconds, call};
        enter_build(builds, pending, device, &ending);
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
    if (is_building(pending) && !pending->is_over)
        ask_devices(builds, pending, call);
}

/* For SPIR-V, CL_INVALID_VALUE is also how a driver says that the module is ill-formed. */
static bool is_text_refused(const struct traced_text *text, int status)
{
    if (!text || text->form == FORM_SOURCE || !text->bytes.length)
        return false;
    return text->form == FORM_SPIRV ? status != CL_INVALID_CONTEXT : is_compilers_verdict(status);
}

/* Returns whether the driver has refused the text, which counts as a failed build. */
static bool end_creation(struct traced_builds *builds, struct pending_build *pending,
                         const struct traced_call *call)
{
    struct traced_programs *programs = &builds->programs;
    const struct build_ending refusal = {OUTCOME_FAILED, (int)call->event.status, .seconds = -1};
    if (call->event.result) {
        const struct number_key key = number_key(call->event.process, call->event.result);
        map_put(&programs->texts.by_handle, key.text)->pointer = pending->text;
        map_put(&programs->by_handle, key.text)->pointer =
            program_of_binary(programs, pending->text);
        if (map_has(&programs->specialised, key.text))
            map_put(&programs->specialised, key.text)->number = false;
    } else if (is_text_refused(pending->text, refusal.status)) {
        enter_text(builds, pending);
    }
    if (!pending->program)
        return false;
    enter_build(builds, pending, pending->devices, &refusal);
    programs_publish(programs, pending->program);
    return true;
}

struct call_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                              struct traced_call *call)
{
    const int status = (int)call->event.status;
    if (creates(&call->event))
        return (struct call_result){status, end_creation(builds, pending, call)};
    if (!is_building(pending) || !is_compilers_verdict(status))
        return (struct call_result){status, false};
    if (!pending->is_over)
        ask_devices(builds, pending, call);
    return (struct call_result){judge_devices(builds, pending, call, status), true};
}

void build_is_cut_off(struct traced_builds *builds, struct pending_build *pending,
                      enum outcome outcome, const char *detail)
{
    /* A driver may also call back for a call that it refuses, and leave the states untouched. */
    if (pending->is_over &&
        (devices_in_state(pending, CL_BUILD_ERROR) ||
         devices_in_state(pending, CL_BUILD_SUCCESS) == pending->device_count)) {
        judge_devices(builds, pending, NULL, CL_SUCCESS);
        return;
    }
    take_headers(builds, pending, NULL, false);
    enter_text(builds, pending);
    if (!pending->program)
        return;
    const struct build_ending ending = {pending->is_over ? OUTCOME_TIMED_OUT : outcome,
                                        .detail = detail, .seconds = -1};
    EACH (device, pending->devices, pending->device_count) {
        text_truncate(&device->log, 0);
        enter_build(builds, pending, device, &ending);
    }
    programs_publish(&builds->programs, pending->program);
}

void pending_build_free(struct pending_build *pending)
{
    EACH (device, pending->devices, pending->device_count) {
        text_free(&device->log);
        kernels_free(&device->kernels);
    }
    free(pending->devices);
    free(pending->binary_options);
}
