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

static int judge_devices(struct traced_builds *builds, const struct pending_build *pending,
                         struct call *call, uint64_t handle)
{
    bool *in_error = xcalloc(pending->devices.count, sizeof *in_error);
    bool any_in_error = false;
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct trace_question state = {ASK_BUILD, CL_PROGRAM_BUILD_STATUS, handle,
                                             pending->device_handles.items[i]};
        const int32_t answer = (int32_t)ask_number(call, state, CL_BUILD_SUCCESS);
        any_in_error |= in_error[i] = answer == CL_BUILD_ERROR;
    }
    const int returned = (int)call->event.status;
    const int status = returned || !any_in_error ? returned : failure_of(pending->program->stage);
    for (size_t i = 0; i < pending->devices.count; i++) {
        const bool failed = status != CL_SUCCESS && (in_error[i] || !any_in_error);
        const struct ending_of_build ending = {&pending->devices.items[i],
                                               failed ? BUILD_FAILED : BUILD_OK,
                                               call->event.function,
                                               status,
                                               NULL,
                                               (double)call->event.nanoseconds / 1e9};
        add_news(builds, outcome_add(pending->program, &ending, call, handle,
                                     pending->device_handles.items[i], &builds->origins));
    }
    free(in_error);
    return status;
}

/* A module or a binary that the driver turns down never gets to a build. */
static void note_refused_text(struct traced_builds *builds, const struct pending_build *pending,
                              const struct ending_of_build *ending)
{
    struct traced_program *program =
        programs_enter_text(&builds->programs, pending->text, ending->device);
    add_news(builds, outcome_add(program, ending, NULL, 0, 0, &builds->origins));
}

/* For SPIR-V, CL_INVALID_VALUE is also how a driver says that the module is ill-formed. */
static bool is_text_refused(const struct traced_text *text, int status)
{
    if (!text || text->form == FORM_SOURCE || !text->bytes.length)
        return false;
    return text->form == FORM_SPIRV ? status != CL_INVALID_CONTEXT : is_compilers_verdict(status);
}

struct build_result build_ends(struct traced_builds *builds, const struct pending_build *pending,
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
    if (pending->program->stage != STAGE_BUILD)
        programs_bind(&builds->programs, call, event->result, pending->program);
    return (struct build_result){judge_devices(builds, pending, call, event->result), true};
}

void build_is_cut_off(struct traced_builds *builds, const struct pending_build *pending,
                      enum outcome outcome, const char *detail)
{
    for (size_t i = 0; i < pending->devices.count; i++) {
        const struct ending_of_build ending = {
            &pending->devices.items[i], outcome, pending->event.function, 0, detail, -1};
        if (pending->program)
            add_news(builds, outcome_add(pending->program, &ending, NULL, 0, 0, &builds->origins));
        else if (pending->text)
            note_refused_text(builds, pending, &ending);
    }
}

void pending_build_free(struct pending_build *pending)
{
    free(pending->device_handles.items);
    free(pending->devices.items);
}
