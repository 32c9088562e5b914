/* Times commands by their events, and waits by the host's clock. It does nothing without --profile.
 */
#ifndef CLPROBE_TRACE_TRACER_PROFILER_H
#define CLPROBE_TRACE_TRACER_PROFILER_H

#include "trace/tracer/dispatch.h"

/* One of the application's calls that enqueues, or waits, or both. */
struct timed_call {
    /* 0 for a launch, and if nothing is timed. */
    uint64_t start;
    /* Where the driver puts the event if the application does not ask for it. The caller releases
     * it, unless the profile has taken it over and left NULL. */
    cl_event own_event;
    bool may_give_event;
};

/* Returns the place for the event, which the driver is to get instead of `event`. */
cl_event *timed_call_begins(struct timed_call *call, cl_event *event);
/* These are for a call that has succeeded. `event` is the place that the driver got. */
void profile_kernel(struct timed_call *call, cl_command_queue queue, cl_kernel kernel,
                    const cl_event *event);
void profile_transfer(struct timed_call *call, cl_command_queue queue, const char *function,
                      uint64_t bytes, const cl_event *event);
void profile_wait(const struct timed_call *call, const char *function);

/* Lets go of the events of all commands that are over, and so of what those events hold. */
void profile_settle(void);
bool profile_holds(cl_event event);

#endif
