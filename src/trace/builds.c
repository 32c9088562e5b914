#include "trace/builds.h"

static bool creates(const struct trace_event *event)
{
    return starts_with(event->function, "clCreateProgram");
}

static bool has_word_of(const struct words *words, uint64_t word)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i] == word)
            return true;
    return false;
}

static void add_device(const struct traced_builds *builds, struct call *call, uint64_t handle,
                       struct pending_build *pending)
{
    *APPEND(pending->device_handles.items, pending->device_handles.count) = handle;
    *APPEND(pending->devices.items, pending->devices.count) =
        traced_device(builds->devices, call, handle);
}

/* The driver has yet to check the application's list, so only those that it knows count. */
static void find_devices(const struct traced_builds *builds, struct call *call,
                         struct pending_build *pending)
{
    const uint64_t *arguments = call->event.arguments;
    const bool of_context = creates(&call->event) || call_is(call, "clLinkProgram");
    const struct words valid = ask_words(
        call, of_context ? (struct trace_question){ASK_CONTEXT, CL_CONTEXT_DEVICES, arguments[0]}
                         : (struct trace_question){ASK_PROGRAM, CL_PROGRAM_DEVICES, arguments[0]});
    const struct words named =
        read_words(call, creates(&call->event) ? 0 : arguments[2], arguments[1]);
    for (size_t i = 0; i < valid.count; i++)
        if (!named.count || has_word_of(&named, valid.items[i]))
            add_device(builds, call, valid.items[i], pending);
    /* If the driver will not say, the application's word has to do, or else none. */
    for (size_t i = 0; !valid.count && i < size_max(named.count, 1); i++)
        add_device(builds, call, named.count ? named.items[i] : 0, pending);
    free(valid.items);
    free(named.items);
}

struct pending_build build_begins(struct traced_builds *builds, struct call *call)
{
    struct pending_build pending = {.connection = call->connection, .event = call->event};
    if (!call->event.arguments[0])
        return pending;
    find_devices(builds, call, &pending);
    if (creates(&call->event))
        pending.text = texts_capture(&builds->programs.texts, call);
    else if (pending.devices.count)
        pending.program = programs_enter(&builds->programs, call, &pending.devices.items[0]);
    return pending;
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

static int failure_of(enum stage stage)
{
    static const int codes[] = {[STAGE_BUILD] = CL_BUILD_PROGRAM_FAILURE,
                                [STAGE_COMPILE] = CL_COMPILE_PROGRAM_FAILURE,
                                [STAGE_LINK] = CL_LINK_PROGRAM_FAILURE};
    return codes[stage];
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

static void take_accounts(struct traced_builds *builds, struct pending_build *pending,
                          struct call *call)
{
    const uint64_t handle = call->event.result;
    const uint64_t *devices = pending->device_handles.items;
    if (pending->program->stage != STAGE_BUILD)
        programs_bind(&builds->programs, call, handle, pending->program);
    pending->seconds = (double)call->event.nanoseconds / 1e9;
    pending->accounts = xcalloc(pending->devices.count, sizeof *pending->accounts);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct trace_question state = {ASK_BUILD, CL_PROGRAM_BUILD_STATUS, handle,
                                             devices[i]};
        pending->accounts[i].state = (int32_t)ask_number(call, state, (uint32_t)CL_BUILD_NONE);
        account_ask_log(&pending->accounts[i], call, handle, devices[i]);
    }
    for (size_t i = 0; i < pending->devices.count; i++)
        if (!has_failed(pending, i, (int)call->event.status))
            account_ask_kernels(&pending->accounts[i], pending->program, &pending->devices.items[i],
                                call, handle, devices[i]);
}

static int judge_devices(struct traced_builds *builds, const struct pending_build *pending,
                         int returned)
{
    const int status =
        returned || !is_any_in_error(pending) ? returned : failure_of(pending->program->stage);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct ending_of_build ending = {&pending->devices.items[i],
                                               has_failed(pending, i, returned) ? BUILD_FAILED
                                                                                : BUILD_OK,
                                               pending->event.function,
                                               status,
                                               NULL,
                                               pending->seconds};
        add_news(builds,
                 outcome_add(pending->program, &ending, &pending->accounts[i], &builds->origins));
    }
    return status;
}

void build_calls_back(struct traced_builds *builds, struct pending_build *pending,
                      struct call *call)
{
    if (pending->program && !pending->accounts)
        take_accounts(builds, pending, call);
}

/* A module or a binary that the driver turns down never gets to a build. */
static void note_refused_text(struct traced_builds *builds, const struct pending_build *pending,
                              const struct ending_of_build *ending)
{
    struct traced_program *program =
        programs_enter_text(&builds->programs, pending->text, ending->device);
    add_news(builds, outcome_add(program, ending, &(struct build_account){0}, &builds->origins));
}

/* For SPIR-V, CL_INVALID_VALUE is also how a driver says that the module is ill-formed. */
static bool is_text_refused(const struct traced_text *text, int status)
{
    if (!text || text->form == FORM_SOURCE || !text->bytes.length)
        return false;
    return text->form == FORM_SPIRV ? status != CL_INVALID_CONTEXT : is_compilers_verdict(status);
}

struct build_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                               struct call *call)
{
    const struct trace_event *event = &call->event;
    const int status = (int)event->status;
    if (creates(event) && event->result) {
        texts_bind(&builds->programs.texts, call, event->result, pending->text);
        programs_bind(&builds->programs, call, event->result, NULL);
    } else if (is_text_refused(pending->text, status) && pending->devices.count) {
        note_refused_text(builds, pending,
                          &(struct ending_of_build){pending->devices.items, BUILD_FAILED,
                                                    event->function, status, NULL, -1});
        return (struct build_result){status, true};
    }
    if (!pending->program || !is_compilers_verdict(status))
        return (struct build_result){status, false};
    if (!pending->accounts)
        take_accounts(builds, pending, call);
    return (struct build_result){judge_devices(builds, pending, status), true};
}

/* A driver may also call back for a call that it refuses, and leave the states untouched. */
static bool states_tell_outcome(const struct pending_build *pending)
{
    for (size_t i = 0; i < pending->devices.count; i++)
        if (pending->accounts[i].state != CL_BUILD_SUCCESS)
            return is_any_in_error(pending);
    return true;
}

void build_is_cut_off(struct traced_builds *builds, const struct pending_build *pending,
                      enum outcome outcome, const char *detail)
{
    if (pending->accounts && states_tell_outcome(pending)) {
        judge_devices(builds, pending, CL_SUCCESS);
        return;
    }
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct ending_of_build ending = {&pending->devices.items[i],
                                               pending->accounts ? BUILD_TIMED_OUT : outcome,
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
}

void pending_build_free(struct pending_build *pending)
{
    for (size_t i = 0; pending->accounts && i < pending->devices.count; i++)
        account_free(&pending->accounts[i]);
    free(pending->accounts);
    free(pending->device_handles.items);
    free(pending->devices.items);
}
