#include "trace/tracer/waiting.h"

#include "trace/tracer/locks.h"
#include "trace/tracer/settings.h"
#include "trace/tracer/system.h"

#include <stdatomic.h>
#include <stdlib.h>

#define MILLISECOND UINT64_C(1000000)
/* A callback that runs for longer may be waiting for the very call that waits for it. */
#define LONGEST_CALLBACK (100 * MILLISECOND)
#define LONGEST_WAIT (30000 * MILLISECOND)

static atomic_long unset_user_events;
static atomic_long running_callbacks;
static atomic_bool has_unseen_dependencies;

void waiting_note_user_event(void)
{
    unset_user_events++;
}

void waiting_note_user_event_set(void)
{
    unset_user_events--;
}

void waiting_note_unseen_dependency(void)
{
    has_unseen_dependencies = true;
}

/* The application's callback, which a driver calls once. */
struct wrapped_callback {
    event_callback callback;
    void *data;
};

static void call_back(cl_event event, cl_int status, void *data)
{
    const struct wrapped_callback wrapped = *(struct wrapped_callback *)data;
    free(data);
    running_callbacks++;
    wrapped.callback(event, status, wrapped.data);
    running_callbacks--;
}

cl_int waiting_set_callback(cl_event event, cl_int state, event_callback callback, void *data)
{
    struct wrapped_callback *wrapped =
        settings.launches && callback ? malloc(sizeof *wrapped) : NULL;
    if (!wrapped)
        return next_for(event)->clSetEventCallback(event, state, callback, data);
    *wrapped = (struct wrapped_callback){callback, data};
    const cl_int status = next_for(event)->clSetEventCallback(event, state, call_back, wrapped);
    if (status != CL_SUCCESS)
        free(wrapped);
    return status;
}

cl_int event_state(cl_event event)
{
    cl_int state = CL_COMPLETE;
    const cl_int status =
        event ? next_for(event)->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                sizeof state, &state, NULL)
              : CL_SUCCESS;
    return status == CL_SUCCESS ? state : status;
}

/* Oclgrind runs the whole queue in this call, so a user event would block it. */
static void flush_queue_of(cl_event event)
{
    const cl_icd_dispatch *next = next_for(event);
    cl_command_queue queue = NULL;
    if (unset_user_events <= 0 &&
        next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                             NULL) == CL_SUCCESS &&
        queue)
        next->clFlush(queue);
}

static pthread_mutex_t bell_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell = PTHREAD_COND_INITIALIZER;
static atomic_ulong rings;

static void ring(cl_event event, cl_int status, void *data)
{
    (void)event;
    (void)status;
    (void)data;
    pthread_mutex_lock(&bell_lock);
    rings++;
    pthread_mutex_unlock(&bell_lock);
    pthread_cond_broadcast(&bell);
}

/* A driver may call back late or never, so the event is looked at every so often too. */
static void await_ring(unsigned long heard)
{
    pthread_mutex_lock(&bell_lock);
    if (rings == heard)
        wait_within(&bell, &bell_lock, 2);
    pthread_mutex_unlock(&bell_lock);
}

bool await_event(cl_event event, unsigned grace_ms)
{
    if (event)
        flush_queue_of(event);
    if (event_state(event) > CL_COMPLETE && (unset_user_events <= 0 || grace_ms) &&
        next_for(event)->clSetEventCallback)
        next_for(event)->clSetEventCallback(event, CL_COMPLETE, ring, NULL);
    const uint64_t start = nanoseconds_now();
    uint64_t last_clear = start;
    for (unsigned long heard = rings; event_state(event) > CL_COMPLETE; heard = rings) {
        const uint64_t now = nanoseconds_now();
        if (!running_callbacks && !has_unseen_dependencies)
            last_clear = now;
        if (now - last_clear > LONGEST_CALLBACK ||
            now - start >= (unset_user_events > 0 ? grace_ms * MILLISECOND : LONGEST_WAIT))
            return false;
        await_ring(heard);
    }
    return true;
}
