#include "trace/tracer/profiler.h"

#include "trace/tracer/activity.h"
#include "trace/tracer/handles.h"
#include "trace/tracer/locks.h"
#include "trace/tracer/pending_launches.h"
#include "trace/tracer/settings.h"
#include "trace/tracer/system.h"
#include "trace/tracer/waiting.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_CAPACITY = 256,
    SWEEPING_CAPACITY = 4096,
    TOLD_NAME_SLOTS = 1021,
    MOST_CLOCKS = 256,
    LONGEST_SERIES = 64
};

/* A command that has not been seen to end. Its span's start is when it was enqueued, or 0. */
struct open_command {
    cl_event event;
    struct timed_span span;
};

static pthread_mutex_t lock;
/* Those from `first` to `end` are open, the oldest first. */
static struct open_commands {
    struct open_command *items;
    size_t first;
    size_t end;
    size_t capacity;
} commands;
static uint64_t told_names[TOLD_NAME_SLOTS];
/* The names of recent kernels, by their handle_serial. */
static struct kernel_name {
    uint64_t serial;
    uint64_t name;
} kernel_names[TOLD_NAME_SLOTS];

/* A driver may run a callback of the application's within a call that is made under the lock. */
static void start_afresh(void)
{
    renew_lock(&lock);
    commands.first = commands.end = 0;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    start_afresh();
    pthread_atfork(NULL, NULL, start_afresh);
}

static bool take_lock(void)
{
    return settings.profile && pthread_mutex_lock(&lock) == 0;
}

/* A span has only the hash of its name, so clprobe is told what that stands for. */
static uint64_t name_for(const char *text)
{
    const uint64_t name = XXH3_64bits(text, strlen(text));
    uint64_t *told = &told_names[name % TOLD_NAME_SLOTS];
    if (*told != name)
        tell(&(struct trace_event){.kind = EVENT_NAME, .arguments = {name, (uintptr_t)text}});
    *told = name;
    return name;
}

static uint64_t name_of_kernel(cl_kernel kernel)
{
    const uint64_t serial = handle_serial(HANDLE_KERNEL, kernel);
    struct kernel_name *known = &kernel_names[serial % TOLD_NAME_SLOTS];
    if (!serial || known->serial != serial) {
        char text[KERNEL_NAME_ROOM] = "";
        ask_kernel_name(kernel, text);
        *known = (struct kernel_name){serial, name_for(text)};
    }
    return known->name;
}

static void add_span(const struct timed_span *span)
{
    struct activity *own = own_activity();
    if (!own->has_spans) {
        own->losses++;
        return;
    }
    own->spans[own->span_count % MOST_SPANS] = *span;
    if (++own->span_count % MOST_SPANS == 0)
        tell(&(struct trace_event){.kind = EVENT_SPANS,
                                   .arguments = {own->span_count, (uintptr_t)own->spans}});
}

static bool ask_time(cl_event event, cl_profiling_info code, cl_ulong *time)
{
    return next_for(event)->clGetEventProfilingInfo(event, code, sizeof *time, time, NULL) ==
           CL_SUCCESS;
}

/* A device's clock is tied to the host's by the latest command whose enqueueing the host has timed.
 */
static void take_times(struct open_command *command, cl_ulong end)
{
    static uint64_t clock_offsets[MOST_CLOCKS];
    uint64_t *offset = &clock_offsets[command->span.lane % MOST_CLOCKS];
    cl_ulong queued = 0;
    cl_ulong start = 0;
    if (!ask_time(command->event, CL_PROFILING_COMMAND_START, &start) || end < start)
        return;
    if (command->span.start) {
        const bool is_told = ask_time(command->event, CL_PROFILING_COMMAND_QUEUED, &queued);
        *offset = command->span.start - (is_told && queued && queued < start ? queued : start);
    }
    command->span.start = *offset ? start + *offset : nanoseconds_now();
    command->span.nanoseconds = end - start;
}

/* rusticl 22 has no clock, and numbers an event's stages 0 to 3 instead. */
static bool ask_end(cl_event event, cl_ulong *end)
{
    return ask_time(event, CL_PROFILING_COMMAND_END, end) && *end > 3;
}

/* A command that has an end is over, which mostly saves asking for its state. */
static bool close_if_over(struct open_command *command)
{
    cl_ulong end = 0;
    const bool has_end = ask_end(command->event, &end);
    if (!has_end && event_state(command->event) > CL_COMPLETE)
        return false;
    if (has_end || ask_end(command->event, &end))
        take_times(command, end);
    add_span(&command->span);
    next_for(command->event)->clReleaseEvent(command->event);
    return true;
}

static void close_oldest(void)
{
    while (commands.first < commands.end && close_if_over(&commands.items[commands.first]))
        commands.first++;
}

static void close_all_that_are_over(void)
{
    size_t kept = 0;
    for (size_t i = commands.first; i < commands.end; i++)
        if (!close_if_over(&commands.items[i]))
            commands.items[kept++] = commands.items[i];
    commands.first = 0;
    commands.end = kept;
}

/* What is still under way is counted, without a time. */
static void close_at_exit(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    close_all_that_are_over();
    for (; commands.first < commands.end; commands.first++)
        add_span(&commands.items[commands.first].span);
    pthread_mutex_unlock(&lock);
}

static void close_gap(void)
{
    if (commands.first)
        memmove(commands.items, commands.items + commands.first,
                (commands.end - commands.first) * sizeof *commands.items);
    commands.end -= commands.first;
    commands.first = 0;
}

static bool make_room(void)
{
    if (commands.end < commands.capacity)
        return true;
    close_oldest();
    /* One command that stays open must not keep all later ones, so some rounds look at all. */
    if (!commands.first && commands.capacity >= SWEEPING_CAPACITY)
        close_all_that_are_over();
    close_gap();
    if (commands.end < commands.capacity / 2)
        return true;
    const size_t capacity = commands.capacity ? 2 * commands.capacity : FIRST_CAPACITY;
    struct open_command *items = realloc(commands.items, capacity * sizeof *items);
    if (!items)
        return false;
    if (!commands.capacity)
        call_at_exit(close_at_exit);
    commands.items = items;
    commands.capacity = capacity;
    return true;
}

static void open_command(struct timed_call *call, const cl_event *event, struct timed_span span)
{
    span.nanoseconds = SPAN_IS_UNTIMED;
    if (!make_room()) {
        add_span(&span);
        return;
    }
    commands.items[commands.end++] = (struct open_command){*event, span};
    if (event == &call->own_event && call->may_give_event)
        call->own_event = NULL;
    else
        next_for(*event)->clRetainEvent(*event);
}

cl_event *timed_call_begins(struct timed_call *call, cl_event *event)
{
    *call = (struct timed_call){settings.profile ? nanoseconds_now() : 0, .may_give_event = true};
    return event || !settings.profile ? event : &call->own_event;
}

/* A slower enqueue lets a CPU's driver fall asleep between small launches, which costs far more. So
 * the clock is read only for the first of a series. */
void profile_kernel(struct timed_call *call, cl_command_queue queue, cl_kernel kernel,
                    const cl_event *event)
{
    if (!take_lock())
        return;
    const uint32_t lane = (uint32_t)handle_serial(HANDLE_QUEUE, queue);
    const bool goes_on = commands.end > commands.first && commands.end % LONGEST_SERIES &&
                         commands.items[commands.end - 1].span.lane == lane;
    open_command(call, event,
                 (struct timed_span){SPAN_KERNEL, lane, name_of_kernel(kernel),
                                     goes_on ? 0 : nanoseconds_now()});
    pthread_mutex_unlock(&lock);
}

void profile_transfer(struct timed_call *call, cl_command_queue queue, const char *function,
                      uint64_t bytes, const cl_event *event)
{
    if (!take_lock())
        return;
    open_command(call, event,
                 (struct timed_span){SPAN_TRANSFER, (uint32_t)handle_serial(HANDLE_QUEUE, queue),
                                     name_for(function), call->start, .bytes = bytes});
    pthread_mutex_unlock(&lock);
}

/* Thread-local storage would tie the library to the dynamic linker. Late threads share a number. */
static uint32_t number_of_thread(void)
{
    enum { MOST_THREADS = 256 };
    static pthread_t threads[MOST_THREADS];
    static uint32_t count;
    uint32_t index = 0;
    while (index < count && !pthread_equal(threads[index], pthread_self()))
        index++;
    if (index == count && count < MOST_THREADS)
        threads[count++] = pthread_self();
    return index + 1;
}

void profile_wait(const struct timed_call *call, const char *function)
{
    const uint64_t end = call->start ? nanoseconds_now() : 0;
    if (!take_lock())
        return;
    add_span(&(struct timed_span){.kind = SPAN_WAIT,
                                  .lane = number_of_thread(),
                                  .name = name_for(function),
                                  .start = call->start,
                                  .nanoseconds = end - call->start});
    close_oldest();
    pthread_mutex_unlock(&lock);
}

void profile_settle(void)
{
    if (!take_lock())
        return;
    close_all_that_are_over();
    pthread_mutex_unlock(&lock);
}

bool profile_holds(cl_event event)
{
    if (!take_lock())
        return false;
    size_t i = commands.end;
    while (i > commands.first && commands.items[i - 1].event != event)
        i--;
    const bool holds = i > commands.first;
    pthread_mutex_unlock(&lock);
    return holds;
}
