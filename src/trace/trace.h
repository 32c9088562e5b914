/* Runs a command, and enters in a report what the tracer sees inside it. */
#ifndef CLPROBE_TRACE_TRACE_H
#define CLPROBE_TRACE_TRACE_H

#include "trace/builds.h"
#include "trace/explain/explain.h"
#include "trace/record/recorder.h"

/* What the user asks of a trace. All of it is borrowed. */
struct trace_request {
    const char *directory;
    /* The command's words, and the values of --sources and --options. */
    const struct list *command;
    const struct list *sources;
    const struct list *options;
    bool refuses_binaries;
    /* The patterns of the kernels whose launches are recorded, and --max-size or 0. */
    const struct list *launches;
    uint64_t max_size;
    bool profiles;
    /* The command's output goes to standard error. */
    bool diverts_output;
};

/* A command under trace. The structure must stay in place once it is open. */
struct trace {
    struct report *report;
    struct archive archive;
    struct listener *listener;
    struct trace_request request;
    /* The library that the application is to load, where it is installed. */
    char *tracer;
    struct traced_processes processes;
    /* When the processes were last looked at. */
    double last_look;
    struct traced_devices devices;
    struct traced_builds builds;
    struct call_failures failures;
    struct recorder recorder;
    struct profile profile;
    struct pending_build *pending;
    size_t pending_count;
    /* The call that waits while its news are shown; its connection is NULL if there is none. */
    struct traced_call waiting;
    bool has_ended;
    struct ending ending;
};

/* Adds the command's variables to the settings, as "NAME=value". Close it after a failure too. */
bool trace_open(struct trace *trace, const struct trace_request *request, struct list *settings,
                struct text *error);
/* Returns 0, or the errno with which the command could not be started. */
int trace_start(struct trace *trace, const struct list *settings);
/* Forgets the news, waits briefly, and handles one event. False once all is over and handled. */
bool trace_step(struct trace *trace);
/* Completes the report, and saves it and the manifest. */
void trace_finish(struct trace *trace);
void trace_close(struct trace *trace);

/* For trace_open. It fails if the tracer cannot be found. */
bool trace_environment(struct trace *trace, struct list *settings, struct text *error);

#endif
