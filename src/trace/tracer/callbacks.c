#include "trace/tracer/callbacks.h"

#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The newest comes first. */
static struct awaited_build *awaited;
static uint64_t last_ticket;

/* Another thread may hold the lock at a fork, and the child's next build would wait for ever. */
static void hold_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(hold_lock, release_lock, release_lock);
}

static struct awaited_build *unlink_at(struct awaited_build **place)
{
    struct awaited_build *build = place ? *place : NULL;
    if (build)
        *place = build->next;
    return build;
}

/* How well the build fits a callback, or 0. A link may call back before it returns. */
static int likelihood(const struct awaited_build *build, cl_program program)
{
    if (build->program && build->program != program)
        return 0;
    return 1 + !!pthread_equal(build->thread, pthread_self()) + (build->program ? 2 : 0);
}

static void call_back(build_callback callback, cl_program program, void *data)
{
    struct awaited_build **best = NULL;
    hold_lock();
    for (struct awaited_build **place = &awaited; *place; place = &(*place)->next)
        if ((*place)->callback == callback && (*place)->data == data &&
            likelihood(*place, program) > (best ? likelihood(*best, program) : 0))
            best = place;
    struct awaited_build *build = unlink_at(best);
    release_lock();
    if (build)
        build->on_end(build, program);
    callback(program, data);
}

#define EACH_STAND_IN(F) \
    F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
enum { STAND_IN_COUNT = 16 };

static _Atomic build_callback originals[STAND_IN_COUNT];

#define DEFINE_STAND_IN(n)                                   \
    static void stand_in_##n(cl_program program, void *data) \
    {                                                        \
        call_back(originals[n], program, data);              \
    }
EACH_STAND_IN(DEFINE_STAND_IN)

/* NULL if all stand-ins are taken by other functions. */
static build_callback stand_in_for(build_callback callback)
{
#define NAME_STAND_IN(n) stand_in_##n,
    static const build_callback stand_ins[STAND_IN_COUNT] = {EACH_STAND_IN(NAME_STAND_IN)};
    for (size_t i = 0; i < STAND_IN_COUNT; i++) {
        build_callback holder = NULL;
        if (atomic_compare_exchange_strong(&originals[i], &holder, callback) || holder == callback)
            return stand_ins[i];
    }
    return NULL;
}

/* What serves an application with more callbacks than stand-ins. Each is kept for good. */
struct forwarding {
    build_callback callback;
    void *data;
    struct forwarding *next;
};

static void forward(cl_program program, void *data)
{
    const struct forwarding *forwarding = data;
    call_back(forwarding->callback, program, forwarding->data);
}

static struct forwarding *forwarding_for(build_callback callback, void *data)
{
    static struct forwarding *all;
    hold_lock();
    struct forwarding *found = all;
    while (found && (found->callback != callback || found->data != data))
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (struct forwarding){callback, data, all};
        all = found;
    }
    release_lock();
    return found;
}

uint64_t callback_await(struct awaited_build *build, build_callback *callback, void **data)
{
    const build_callback stand_in = stand_in_for(*callback);
    struct forwarding *forwarding = stand_in ? NULL : forwarding_for(*callback, *data);
    if (!stand_in && !forwarding)
        return 0;
    build->callback = *callback;
    build->data = *data;
    build->thread = pthread_self();
    *callback = stand_in ? stand_in : forward;
    *data = stand_in ? *data : forwarding;
    hold_lock();
    const uint64_t ticket = build->ticket = ++last_ticket;
    build->next = awaited;
    awaited = build;
    release_lock();
    return ticket;
}

static struct awaited_build **place_of(uint64_t ticket)
{
    struct awaited_build **place = &awaited;
    while (*place && (*place)->ticket != ticket)
        place = &(*place)->next;
    return place;
}

void callback_note_return(uint64_t ticket, cl_program program)
{
    hold_lock();
    struct awaited_build *build = *place_of(ticket);
    if (build) {
        build->program = program;
        build->has_returned = true;
    }
    release_lock();
}

struct awaited_build *callback_withdraw(uint64_t ticket)
{
    hold_lock();
    struct awaited_build *build = unlink_at(place_of(ticket));
    release_lock();
    return build;
}

struct awaited_build *callback_withdraw_earlier(cl_program program)
{
    hold_lock();
    struct awaited_build **place = &awaited;
    while (*place && !((*place)->has_returned && (*place)->program == program))
        place = &(*place)->next;
    struct awaited_build *build = unlink_at(place);
    release_lock();
    return build;
}
