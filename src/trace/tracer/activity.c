#include "trace/tracer/activity.h"

#include "trace/tracer/channel.h"
#include "trace/tracer/locks.h"
#include "trace/tracer/wire.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static struct activity unshared;
static struct activity *_Atomic current;

struct activity *own_activity(void)
{
    struct activity *known = current;
    if (known || !atomic_compare_exchange_strong(&current, &known, &unshared))
        return known;
    const int problem = errno;
    channel_tell(&(struct trace_event){.kind = EVENT_HELLO}, &(enum instruction){JUST_GO_ON});
    struct activity *shared = wire_map_activity();
    if (shared) {
        shared->is_attached = true;
        current = shared;
    }
    errno = problem;
    return current;
}

static void leave_parents_activity(void)
{
    if (current == &unshared)
        memset(&unshared, 0, sizeof unshared);
    else if (current)
        wire_unmap_activity(current);
    current = NULL;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, leave_parents_activity);
}

__attribute__((destructor)) static void note_exit(void)
{
    if (current)
        current->has_exited = true;
}

enum instruction tell(struct trace_event *event)
{
    enum instruction instruction = JUST_GO_ON;
    struct activity *own = own_activity();
    if (!channel_tell(event, &instruction))
        own->losses++;
    return instruction;
}

size_t call_begins(const char *function, const void *object)
{
    static _Atomic uint64_t last_serial;
    struct pending_call *calls = own_activity()->calls;
    /* Two calls at the same moment may share a serial, which saves a locked instruction. */
    const uint64_t serial = atomic_load_explicit(&last_serial, memory_order_relaxed) + 1;
    atomic_store_explicit(&last_serial, serial, memory_order_relaxed);
    for (size_t place = 0; place < MOST_PENDING_CALLS; place++) {
        uint64_t vacant = 0;
        if (calls[place].serial ||
            !atomic_compare_exchange_strong(&calls[place].serial, &vacant, serial))
            continue;
        memcpy(calls[place].function, function, strlen(function) + 1);
        calls[place].table = 0;
        /* A wild handle crashes here as it would in the loader, and the name must be there then. */
        atomic_signal_fence(memory_order_seq_cst);
        if (object)
            calls[place].table = *(const uintptr_t *)object;
        return place;
    }
    return MOST_PENDING_CALLS;
}

void call_returns(size_t place)
{
    if (place < MOST_PENDING_CALLS)
        atomic_store_explicit(&own_activity()->calls[place].serial, 0, memory_order_release);
}
