#include "trace/call.h"

#include "os/listener.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define LARGEST_ANSWER (256 * MIB)

bool numbers_have(const struct numbers *numbers, uint64_t number)
{
    EACH (item, numbers->items, numbers->count)
        if (*item == number)
            return true;
    return false;
}

static bool exchange(struct traced_call *call, struct trace_question question, const char *input,
                     struct trace_answer *answer)
{
    call->broken = call->broken || !caller_write(call->connection, &question, sizeof question) ||
                   !caller_write(call->connection, input, (size_t)question.length) ||
                   !caller_read(call->connection, answer, sizeof *answer);
    return !call->broken;
}

bool ask(struct traced_call *call, struct trace_question question, struct text *bytes)
{
    struct trace_answer answer = {0};
    if ((question.kind == ASK_BYTES && question.detail > LARGEST_ANSWER) ||
        !exchange(call, question, NULL, &answer))
        return false;
    const size_t length = (size_t)answer.length;
    call->broken = answer.length > LARGEST_ANSWER ||
                   !caller_read(call->connection, text_extend(bytes, length), length);
    return !call->broken && answer.status == CL_SUCCESS;
}

bool ask_trial(struct traced_call *call, enum trial_kind kind, uint64_t context, uint64_t device,
               const char *text, const char *options)
{
    struct trace_answer answer = {0};
    AUTO(text_free) struct text input = {0};
    text_add(&input, options, strlen(options) + 1);
    text_add(&input, text, strlen(text) + 1);
    const struct trace_question question = {ASK_TRIAL, kind, context, device, input.length};
    return context && device && exchange(call, question, input.data, &answer) &&
           answer.status == CL_SUCCESS;
}

bool ask_to_save(struct traced_call *call, uint64_t address, uint32_t length, const char *path,
                 uint64_t offset)
{
    struct trace_answer answer = {0};
    const struct trace_question question = {ASK_TO_SAVE, length, address, offset, strlen(path) + 1};
    if (!exchange(call, question, path, &answer))
        return false;
    errno = (int)answer.status;
    return answer.status == 0;
}

char *ask_text(struct traced_call *call, struct trace_question question)
{
    AUTO(text_free) struct text bytes = {0};
    return ask(call, question, &bytes) ? text_take(&bytes) : NULL;
}

bool ask_exactly(struct traced_call *call, struct trace_question question, void *value, size_t size)
{
    AUTO(text_free) struct text bytes = {0};
    if (!ask(call, question, &bytes) || bytes.length != size)
        return false;
    memcpy(value, bytes.data, size);
    return true;
}

uint64_t ask_number(struct traced_call *call, struct trace_question question, uint64_t fallback)
{
    AUTO(text_free) struct text bytes = {0};
    union {
        uint32_t narrow;
        uint64_t wide;
    } number = {0};
    if (!ask(call, question, &bytes) ||
        (bytes.length != sizeof number.narrow && bytes.length != sizeof number.wide))
        return fallback;
    memcpy(&number, bytes.data, bytes.length);
    return bytes.length == sizeof number.narrow ? number.narrow : number.wide;
}

struct numbers ask_numbers(struct traced_call *call, struct trace_question question)
{
    AUTO(text_free) struct text bytes = {0};
    struct numbers numbers = {0};
    uintptr_t number = 0;
    const bool answered = ask(call, question, &bytes);
    for (size_t at = 0; answered && at + sizeof number <= bytes.length; at += sizeof number) {
        memcpy(&number, bytes.data + at, sizeof number);
        *APPEND(numbers.items, numbers.count) = number;
    }
    return numbers;
}

struct numbers ask_context_devices(struct traced_call *call, uint64_t context)
{
    return ask_numbers(call, QUESTION(ASK_CONTEXT, CL_CONTEXT_DEVICES, context));
}

struct numbers ask_program_devices(struct traced_call *call, uint64_t program)
{
    return ask_numbers(call, QUESTION(ASK_PROGRAM, CL_PROGRAM_DEVICES, program));
}

struct numbers read_numbers(struct traced_call *call, uint64_t address, uint64_t count)
{
    return ask_numbers(call, QUESTION(ASK_BYTES, 0, address, count * sizeof(uintptr_t)));
}

uint64_t read_number(struct traced_call *call, uint64_t address)
{
    return ask_number(call, QUESTION(ASK_BYTES, 0, address, sizeof(uintptr_t)), 0);
}

char *read_string(struct traced_call *call, uint64_t address)
{
    return ask_text(call, QUESTION(ASK_STRING, 0, address));
}

enum handle_state state_of(struct traced_call *call, enum handle_kind kind, uint64_t handle)
{
    return (enum handle_state)ask_number(call, QUESTION(ASK_STATE, kind, handle), HANDLE_UNKNOWN);
}

bool call_is(const struct traced_call *call, const char *function)
{
    return equal(call->event.function, function);
}

void call_release(struct traced_call *call)
{
    const struct trace_question nothing = {ASK_NOTHING, call->instruction};
    if (!call->broken)
        caller_write(call->connection, &nothing, sizeof nothing);
    caller_hang_up(call->connection);
}

struct number_key number_key(uint64_t first, uint64_t second)
{
    struct number_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx64 " %" PRIx64, first, second);
    return key;
}
