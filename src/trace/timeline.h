/* Writes timeline.json, in the Trace Event format, piece by piece. */
#ifndef CLPROBE_TRACE_TIMELINE_H
#define CLPROBE_TRACE_TIMELINE_H

#include "model/trace.h"
#include "trace/archive.h"

/* It has a track for each queue, for each thread that waits, and for each process's builds. */
struct timeline {
    struct archive *archive;
    /* NULL once nothing more can be written. */
    char *path;
    struct text pending;
    uint64_t size;
    /* The nanoseconds at which the trace began. */
    uint64_t origin;
    /* From a process to its number, and the set of the tracks that have been named. */
    struct map processes;
    struct map tracks;
    /* The latest event's, since most events start like the one before. */
    uint64_t last_process;
    enum profile_kind last_kind;
    uint64_t last_lane;
    struct text event_start;
    /* The events that found no room. */
    uint64_t omitted;
};

/* One bar of the timeline. */
struct timeline_event {
    uint64_t process;
    enum profile_kind kind;
    /* The number of its queue or its thread. */
    uint64_t lane;
    /* As a JSON string, with its quotes. */
    const char *name;
    uint64_t start;
    uint64_t nanoseconds;
    uint64_t bytes;
};

void timeline_start(struct timeline *timeline, struct archive *archive);
void timeline_add(struct timeline *timeline, const struct timeline_event *event);
void timeline_finish(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

#endif
