/* Runs a command, and enters in a report what the tracer sees inside it. */
#ifndef CLPROBE_TRACE_TRACE_H
#define CLPROBE_TRACE_TRACE_H

#include "os/process.h"
#include "trace/builds.h"
#include "trace/failures.h"
#include "trace/last_activity.h"

struct trace_request {
    const char *directory;
    /* These three are borrowed: the command's words, and the values of --sources and --options. */
    const struct list *command;
    const struct list *sources;
    const struct list *options;
    bool refuses_binaries;
};

/* It must stay in place once it is open. */
struct trace {
    struct report *report;
    struct archive archive;
    struct listener *listener;
    const struct list *command;
    struct traced_processes processes;
    /* When the processes were last looked at. */
    double last_round;
    struct last_activities last_activities;
    struct traced_devices devices;
    struct traced_builds builds;
    struct failures failures;
    struct pending_build *pending;
    size_t pending_count;
    /* The call that waits while its news are shown; its connection is -1 if there is none. */
    struct traced_call waiting;
    bool has_ended;
    struct ending ending;
};

/* Close it also after a failure. */
bool trace_open(struct trace *trace, const struct trace_request *request, struct list *settings,
                struct text *error);
/* Returns 0, or the errno with which the command could not be started. */
int trace_start(struct trace *trace, const struct list *settings);
/* Waits briefly, and handles one event. False once the command has ended and all is handled. */
bool trace_step(struct trace *trace);
/* Completes the report, and saves it and the manifest. */
void trace_finish(struct trace *trace);
void trace_close(struct trace *trace);

#endif
