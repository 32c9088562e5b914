/* Says what a process was doing when it ended, from a file that it may have damaged. */
#include "trace/processes.h"

#include "os/command.h"
#include "trace/explain/explain.h"

static int latest_call_first(const void *a, const void *b)
{
    const uint64_t one = ((const struct pending_call *)a)->serial;
    const uint64_t other = ((const struct pending_call *)b)->serial;
    return (one < other) - (one > other);
}

static int oldest_launch_first(const void *a, const void *b)
{
    const uint64_t one = ((const struct pending_launch *)a)->first;
    const uint64_t other = ((const struct pending_launch *)b)->first;
    return (one > other) - (one < other);
}

/* Which thread died is not known, so the latest call comes first and the others follow. */
static void add_calls(struct last_activity *last, const struct traced_devices *devices,
                      const struct ended_process *process)
{
    struct pending_call *calls = process->activity->calls;
    qsort(calls, MOST_PENDING_CALLS, sizeof *calls, latest_call_first);
    for (struct pending_call *call = calls; call < calls + MOST_PENDING_CALLS && call->serial;
         call++) {
        call->function[sizeof call->function - 1] = '\0';
        if (!last->call)
            last->call = xstrdup(call->function);
        else if (!equal(last->call, call->function))
            list_add_once(&last->other_calls, call->function);
        const struct device device = device_of_table(devices, process->id, call->table);
        AUTO_FREE char *hint = explain_newer_call(call->function, &device);
        if (hint)
            set_string(&last->hint, hint);
    }
}

static struct range range_of(const uint64_t *sizes, uint64_t dimensions)
{
    return (struct range){{(size_t)sizes[0], (size_t)sizes[1], (size_t)sizes[2]},
                          *sizes ? size_min((size_t)dimensions, 3) : 0};
}

static void add_launches(struct last_activity *last, struct activity *activity)
{
    const size_t count = size_min((size_t)activity->launch_count, MOST_PENDING_LAUNCHES);
    qsort(activity->launches, count, sizeof *activity->launches, oldest_launch_first);
    EACH (launch, activity->launches, count) {
        const struct launch_sizes *sizes = &launch->sizes;
        launch->kernel[sizeof launch->kernel - 1] = '\0';
        *APPEND(last->launches, last->launch_count) = (struct unfinished_launch){
            xstrdup(launch->kernel), range_of(sizes->global, sizes->dimensions),
            range_of(sizes->local, sizes->dimensions), launch->count};
    }
    last->unlisted_launches = activity->unlisted_launches;
}

static const struct ended_process *find_culprit(const struct ended_process *ended,
                                                struct ending ending)
{
    const bool follows_signal = ending_signal(ending) || command_interruptions();
    const bool can_explain[END_KINDS] = {
        [END_OF_COMMAND] = ending.signalled && !is_interruption(ending.number),
        [END_IN_CALL] = true,
        [END_BY_EXIT_IN_CALL] = follows_signal || ending.number,
        [END_WITH_LAUNCHES] = follows_signal,
    };
    for (size_t kind = 0; kind < END_KINDS; kind++)
        if (can_explain[kind] && ended[kind].activity)
            return &ended[kind];
    return NULL;
}

void explain_ending(const struct traced_processes *processes, const struct traced_devices *devices,
                    struct ending ending)
{
    struct last_activity *last = &processes->summary->last_activity;
    const struct ended_process *culprit = find_culprit(processes->ended, ending);
    if (!culprit)
        return;
    add_calls(last, devices, culprit);
    add_launches(last, culprit->activity);
    culprit->activity->loading[DRIVER_NAME_ROOM - 1] = '\0';
    if (*culprit->activity->loading)
        last->driver = xstrdup(culprit->activity->loading);
}
