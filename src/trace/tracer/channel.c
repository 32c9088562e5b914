#include "trace/tracer/channel.h"

#include "trace/tracer/locks.h"
#include "trace/tracer/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

/* clprobe takes one event at a time anyway, so a process needs only one descriptor for it. */
static pthread_mutex_t turn;

static void renew_turn(void)
{
    renew_lock(&turn);
}

__attribute__((constructor)) static void prepare_turn(void)
{
    renew_turn();
    pthread_atfork(NULL, NULL, renew_turn);
}

/* Returns 0 or an errno, which is EDEADLK if this thread has the turn already. */
static int take_turn(void)
{
    struct patience patience = {0};
    int problem = pthread_mutex_trylock(&turn);
    while ((problem == EBUSY || problem == ETIMEDOUT) && has_patience(&patience))
        problem = lock_within(&turn, SLICE_MS);
    return problem;
}

static bool answer(struct wire wire, const struct trace_question *question, struct loans *loans)
{
    const void *bytes = NULL;
    char *input = question->length ? malloc((size_t)question->length) : NULL;
    if (question->length && (!input || !wire_receive(wire, input, (size_t)question->length))) {
        free(input);
        return false;
    }
    const struct trace_answer reply = answer_question(question, input, loans, &bytes);
    free(input);
    return wire_send(wire, &reply, sizeof reply) && wire_send(wire, bytes, (size_t)reply.length);
}

static bool converse(const struct trace_event *event, enum instruction *instruction)
{
    struct wire wire;
    if (!wire_open(&wire))
        return false;
    struct loans loans = {0};
    struct trace_question question = {.kind = ASK_BYTES};
    bool good = wire_send(wire, event, sizeof *event);
    while (good && (good = wire_receive(wire, &question, sizeof question)) &&
           question.kind != ASK_NOTHING)
        good = answer(wire, &question, &loans);
    loans_return(&loans);
    wire_close(wire);
    if (good)
        *instruction = question.code;
    return good;
}

/* A stalled clprobe is offered one short wait per second, to learn whether it is back. */
static bool is_worth_trying(void)
{
    static _Atomic time_t last_try;
    const time_t now = time(NULL);
    const struct trace_event hello = {
        .magic = TRACE_MAGIC, .kind = EVENT_HELLO, .process = this_process()};
    if (!clprobe_has_stalled || atomic_exchange(&last_try, now) == now)
        return !clprobe_has_stalled;
    struct wire wire;
    if (!wire_open(&wire))
        return false;
    if (wire_send(wire, &hello, sizeof hello) && wire_receive(wire, &(char){0}, 1))
        clprobe_has_stalled = false;
    wire_close(wire);
    return !clprobe_has_stalled;
}

bool channel_tell(struct trace_event *event, enum instruction *instruction)
{
    const int problem = errno;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    event->magic = TRACE_MAGIC;
    event->process = this_process();
    const int refusal = wire_is_prepared() && is_worth_trying() ? take_turn() : ENOTCONN;
    /* A driver may call itself for an answer, and such a call is none of the application's. */
    bool is_told = refusal == EDEADLK;
    if (!refusal) {
        is_told = converse(event, instruction);
        pthread_mutex_unlock(&turn);
    }
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = problem;
    return is_told;
}
