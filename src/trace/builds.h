/* Follows the calls that create and build programs, from their beginning to their end. */
#ifndef CLPROBE_TRACE_BUILDS_H
#define CLPROBE_TRACE_BUILDS_H

#include "trace/build_entries.h"
#include "trace/devices.h"
#include "trace/processes.h"

/* A call that has begun. */
struct pending_build {
    struct trace_event event;
    /* What command_interruptions gave when it began. */
    int interruptions;
    /* For a call that creates a program, or builds such a binary; or NULL. */
    struct traced_text *text;
    /* For one that builds; or NULL. */
    struct traced_program *program;
    /* For the build of a binary from this trace, which is a program of its own only if it fails. */
    char *binary_options;
    /* Where its compiler's opens start among those of the process; SIZE_MAX if none are wanted. */
    size_t opens_start;
    struct numbers device_handles;
    struct devices devices;
    /* One per device, once the build is over; else NULL. */
    struct build_account *accounts;
    double seconds;
};

struct traced_builds {
    struct traced_programs programs;
    const struct traced_devices *devices;
    struct traced_processes *processes;
    struct origins origins;
    bool refuses_binaries;
    /* The entries of the builds that have failed and have yet to be shown. */
    js *news;
};

struct build_result {
    /* For a build with a callback, it may come from the devices. */
    int status;
    /* A failure has an entry among the builds, so it need not be shown as a call too. */
    bool has_entry;
};

/* It gives the call its instruction. `is_alone` if no other is under way in its process. */
struct pending_build build_begins(struct traced_builds *builds, struct traced_call *call,
                                  bool is_alone);
void build_calls_back(struct traced_builds *builds, struct pending_build *pending,
                      struct traced_call *call);
struct build_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                               struct traced_call *call);
/* For one that will never be seen to end. After a callback, what the devices said then holds. */
void build_is_cut_off(struct traced_builds *builds, struct pending_build *pending,
                      enum outcome outcome, const char *detail);
void pending_build_free(struct pending_build *pending);

#endif
