/* Follows the calls that create and build programs, from their beginning to their end. */
#ifndef CLPROBE_TRACE_BUILDS_H
#define CLPROBE_TRACE_BUILDS_H

#include "trace/devices.h"
#include "trace/outcome.h"

/* A call that has begun. */
struct pending_build {
    int connection;
    struct trace_event event;
    /* What command_interruptions gave when it began. */
    int interruptions;
    /* For a call that creates a program; or NULL. */
    struct traced_text *text;
    /* For one that builds; or NULL. */
    struct traced_program *program;
    struct words device_handles;
    struct devices devices;
    /* One per device, once the build is over; else NULL. */
    struct build_account *accounts;
    double seconds;
};

struct traced_builds {
    struct traced_programs programs;
    const struct traced_devices *devices;
    struct origins origins;
    /* The entries of the builds that have failed and have yet to be shown. */
    js *news;
};

struct build_result {
    /* For a build with a callback, it may come from the devices. */
    int status;
    /* A failure has an entry among the builds, so it need not be shown as a call too. */
    bool has_entry;
};

struct pending_build build_begins(struct traced_builds *builds, struct call *call);
void build_calls_back(struct traced_builds *builds, struct pending_build *pending,
                      struct call *call);
struct build_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                               struct call *call);
/* For one that will never be seen to end. After a callback, what the devices said then holds. */
void build_is_cut_off(struct traced_builds *builds, const struct pending_build *pending,
                      enum outcome outcome, const char *detail);
void pending_build_free(struct pending_build *pending);

#endif
