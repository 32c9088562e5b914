#include "trace/tracer/pending_launches.h"

#include "trace/tracer/activity.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/locks.h"
#include "trace/tracer/queue_info.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { EVENT_SLOTS = 4093 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
_Atomic uint64_t last_launch_number;
/* The command behind an event. A lost or stale note only keeps launches listed longer. */
static struct event_note {
    cl_event event;
    uint64_t queue;
    uint64_t mark;
    bool is_launch;
} events[EVENT_SLOTS];

static void start_afresh(void)
{
    renew_lock(&lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

void ask_kernel_name(cl_kernel kernel, char name[KERNEL_NAME_ROOM])
{
    const cl_icd_dispatch *next = next_for(kernel);
    size_t size = 0;
    if (next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, KERNEL_NAME_ROOM - 1, name, NULL) ==
            CL_SUCCESS ||
        next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) != CL_SUCCESS)
        return;
    char *whole = size >= KERNEL_NAME_ROOM ? malloc(size) : NULL;
    if (whole &&
        next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, whole, NULL) == CL_SUCCESS)
        memcpy(name, whole, KERNEL_NAME_ROOM - 1);
    free(whole);
}

/* Once the list is half full, sizes no longer count, so that other kernels still find room. */
static struct pending_launch *find_like(struct activity *own, const struct pending_launch *launch)
{
    const bool is_crowded = own->launch_count >= MOST_PENDING_LAUNCHES / 2;
    for (size_t i = own->launch_count; i-- > 0;) {
        struct pending_launch *like = &own->launches[i];
        if (like->queue != launch->queue || strcmp(like->kernel, launch->kernel) != 0)
            continue;
        if (memcmp(&like->sizes, &launch->sizes, sizeof like->sizes) == 0)
            return like;
        if (is_crowded) {
            like->sizes.dimensions = 0;
            return like;
        }
    }
    return NULL;
}

static uint64_t next_number(void)
{
    const uint64_t number = last_launch_number + 1;
    atomic_store_explicit(&last_launch_number, number, memory_order_relaxed);
    return number;
}

/* Counts a launch that repeats a listed one, without asking the driver. 0 if there is none. */
static uint64_t repeat(struct activity *own, cl_command_queue queue, uint64_t kernel_serial,
                       const struct launch_sizes *sizes)
{
    uint64_t number = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = own->launch_count; !number && i-- > 0;) {
        struct pending_launch *like = &own->launches[i];
        if (like->kernel_serial == kernel_serial && like->queue == (uintptr_t)queue &&
            memcmp(&like->sizes, sizes, sizeof *sizes) == 0) {
            number = like->last = next_number();
            like->count++;
        }
    }
    pthread_mutex_unlock(&lock);
    return number;
}

uint64_t launches_add(cl_command_queue queue, cl_kernel kernel, const struct launch_sizes *sizes)
{
    struct activity *own = own_activity();
    const uint64_t kernel_serial = handle_serial(HANDLE_KERNEL, kernel);
    const uint64_t repeated = kernel_serial ? repeat(own, queue, kernel_serial, sizes) : 0;
    if (repeated)
        return repeated;
    struct pending_launch launch = {.queue = (uintptr_t)queue,
                                    .is_in_order =
                                        handle_note(HANDLE_QUEUE, queue) & QUEUE_IS_IN_ORDER,
                                    .kernel_serial = kernel_serial,
                                    .count = 1,
                                    .sizes = *sizes};
    ask_kernel_name(kernel, launch.kernel);
    pthread_mutex_lock(&lock);
    launch.first = launch.last = next_number();
    struct pending_launch *like = find_like(own, &launch);
    if (like) {
        like->kernel_serial = kernel_serial;
        like->last = launch.last;
        like->count++;
    } else if (own->launch_count < MOST_PENDING_LAUNCHES) {
        own->launches[own->launch_count] = launch;
        own->launch_count++;
    } else {
        own->unlisted_launches++;
    }
    pthread_mutex_unlock(&lock);
    return launch.last;
}

static void remove_launch(struct activity *own, size_t index)
{
    own->launches[index] = own->launches[own->launch_count - 1];
    if (!--own->launch_count)
        own->unlisted_launches = 0;
}

void launches_withdraw(uint64_t number)
{
    struct activity *own = own_activity();
    pthread_mutex_lock(&lock);
    for (size_t i = own->launch_count; i-- > 0;)
        if (own->launches[i].last == number && !--own->launches[i].count)
            remove_launch(own, i);
    pthread_mutex_unlock(&lock);
}

static struct event_note *slot_of(cl_event event)
{
    return &events[(uintptr_t)event % EVENT_SLOTS];
}

void launches_note_event(const cl_event *event, const void *queue, uint64_t mark, bool is_launch)
{
    if (!event || !own_activity()->launch_count)
        return;
    pthread_mutex_lock(&lock);
    *slot_of(*event) = (struct event_note){*event, (uintptr_t)queue, mark, is_launch};
    pthread_mutex_unlock(&lock);
}

/* One command's end tells of those before it only on a queue that keeps the order. */
static void remove_finished(const struct event_note *end, bool is_whole_queue)
{
    struct activity *own = own_activity();
    if (!own->launch_count)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = own->launch_count; i-- > 0;) {
        struct pending_launch *launch = &own->launches[i];
        const bool is_covered =
            is_whole_queue || launch->is_in_order || (end->is_launch && launch->first == end->mark);
        if (launch->queue != end->queue || launch->first > end->mark || !is_covered)
            continue;
        if (launch->last <= end->mark) {
            remove_launch(own, i);
            continue;
        }
        launch->first = end->mark + 1;
        if (launch->count > launch->last - end->mark)
            launch->count = launch->last - end->mark;
    }
    pthread_mutex_unlock(&lock);
}

void launches_finished(const void *queue, uint64_t mark, bool is_whole_queue)
{
    remove_finished(&(struct event_note){.queue = (uintptr_t)queue, .mark = mark}, is_whole_queue);
}

void launches_events_finished(cl_uint count, const cl_event *finished)
{
    for (cl_uint i = 0; finished && i < count; i++) {
        pthread_mutex_lock(&lock);
        const struct event_note note = *slot_of(finished[i]);
        pthread_mutex_unlock(&lock);
        if (note.event == finished[i])
            remove_finished(&note, false);
    }
}

bool launches_last_kernel(const void *queue, char name[KERNEL_NAME_ROOM])
{
    const struct activity *own = own_activity();
    uint64_t latest = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < own->launch_count; i++) {
        if (own->launches[i].queue == (uintptr_t)queue && own->launches[i].last > latest) {
            latest = own->launches[i].last;
            memcpy(name, own->launches[i].kernel, KERNEL_NAME_ROOM);
        }
    }
    pthread_mutex_unlock(&lock);
    return latest != 0;
}
