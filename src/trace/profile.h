/* Adds up what --profile has timed, and passes it on to the timeline. */
#ifndef CLPROBE_TRACE_PROFILE_H
#define CLPROBE_TRACE_PROFILE_H

#include "trace/call.h"
#include "trace/timeline.h"
#include "trace/tracer/activity_layout.h"

/* A profile under way. It is all zeros if none was asked for, and then ignores what it is given. */
struct profile {
    /* Borrowed. */
    struct trace_summary *summary;
    /* From the name of a span to its text. */
    struct map names;
    /* From a kind and a name to the index of their row, and the name as JSON. */
    struct map rows;
    /* From a process to the count of its spans that have been taken. */
    struct map taken;
    struct timeline timeline;
};

void profile_start(struct profile *profile, struct trace_summary *summary, struct archive *archive);
/* Takes an EVENT_NAME or an EVENT_SPANS. */
void profile_take(struct profile *profile, struct traced_call *call);
/* Takes the spans that a process has left behind. */
void profile_take_rest(struct profile *profile, uint64_t process, const struct activity *activity);
/* For a build that has just ended. */
void profile_add_build(struct profile *profile, uint64_t process, const char *name,
                       uint64_t nanoseconds);
/* Sorts the rows, and completes the timeline. */
void profile_finish(struct profile *profile);
void profile_free(struct profile *profile);

#endif
