#include "trace/call.h"

#include "os/listener.h"

#include <inttypes.h>

#define LARGEST_ANSWER (256 * MIB)

static bool exchange(struct traced_call *call, struct trace_question question, const char *input,
                     struct trace_answer *answer)
{
    call->broken = call->broken || !listener_write(call->connection, &question, sizeof question) ||
                   !listener_write(call->connection, input, (size_t)question.length) ||
                   !listener_read(call->connection, answer, sizeof *answer);
    return !call->broken;
}

bool ask(struct traced_call *call, struct trace_question question, struct text *bytes)
{
    struct trace_answer answer = {0};
    if ((question.kind == ASK_BYTES && question.detail > LARGEST_ANSWER) ||
        !exchange(call, question, NULL, &answer))
        return false;
    call->broken = answer.length > LARGEST_ANSWER ||
                   !listener_read(call->connection, text_extend(bytes, (size_t)answer.length),
                                  (size_t)answer.length);
    return !call->broken && answer.status == CL_SUCCESS;
}

bool ask_trial(struct traced_call *call, enum trial_kind kind, uint64_t context, uint64_t device,
               const char *text, const char *options)
{
    struct trace_answer answer = {0};
    struct text input = {0};
    text_add(&input, options, strlen(options) + 1);
    text_add(&input, text, strlen(text) + 1);
    const struct trace_question question = {ASK_TRIAL, kind, context, device, input.length};
    const bool answered = context && device && exchange(call, question, input.data, &answer);
    text_free(&input);
    return answered && answer.status == CL_SUCCESS;
}

char *ask_text(struct traced_call *call, struct trace_question question)
{
    struct text bytes = {0};
    if (ask(call, question, &bytes))
        return text_take(&bytes);
    text_free(&bytes);
    return NULL;
}

bool ask_exactly(struct traced_call *call, struct trace_question question, void *value, size_t size)
{
    struct text bytes = {0};
    const bool answered = ask(call, question, &bytes) && bytes.length == size;
    if (answered)
        memcpy(value, bytes.data, size);
    text_free(&bytes);
    return answered;
}

uint64_t ask_number(struct traced_call *call, struct trace_question question, uint64_t fallback)
{
    struct text bytes = {0};
    uint32_t narrow = 0;
    uint64_t number = fallback;
    const bool answered = ask(call, question, &bytes);
    if (answered && bytes.length == sizeof narrow) {
        memcpy(&narrow, bytes.data, sizeof narrow);
        number = narrow;
    } else if (answered && bytes.length == sizeof number) {
        memcpy(&number, bytes.data, sizeof number);
    }
    text_free(&bytes);
    return number;
}

struct numbers ask_numbers(struct traced_call *call, struct trace_question question)
{
    struct text bytes = {0};
    struct numbers words = {0};
    const bool answered = ask(call, question, &bytes);
    for (size_t at = 0; answered && at + sizeof(uintptr_t) <= bytes.length;
         at += sizeof(uintptr_t)) {
        uintptr_t word = 0;
        memcpy(&word, bytes.data + at, sizeof word);
        *APPEND(words.items, words.count) = word;
    }
    text_free(&bytes);
    return words;
}

struct numbers read_numbers(struct traced_call *call, uint64_t address, uint64_t count)
{
    return ask_numbers(call,
                       (struct trace_question){ASK_BYTES, 0, address, count * sizeof(uintptr_t)});
}

char *read_string(struct traced_call *call, uint64_t address)
{
    return ask_text(call, (struct trace_question){ASK_STRING, 0, address});
}

enum handle_state state_of(struct traced_call *call, enum handle_kind kind, uint64_t handle)
{
    return (enum handle_state)ask_number(call, (struct trace_question){ASK_STATE, kind, handle},
                                         HANDLE_UNKNOWN);
}

bool call_is(const struct traced_call *call, const char *function)
{
    return equal(call->event.function, function);
}

char *handle_key(const struct traced_call *call, uint64_t handle)
{
    return xformat("%" PRIx64 " %" PRIx64, call->event.process, handle);
}

void call_release(struct traced_call *call)
{
    const struct trace_question nothing = {ASK_NOTHING, call->instruction};
    if (!call->broken)
        listener_write(call->connection, &nothing, sizeof nothing);
    listener_hang_up(call->connection);
}
