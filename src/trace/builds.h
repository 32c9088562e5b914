/* Follows the calls that create and build programs, from their beginning to their end. */
#ifndef CLPROBE_TRACE_BUILDS_H
#define CLPROBE_TRACE_BUILDS_H

#include "trace/origin/origins.h"
#include "trace/processes.h"
#include "trace/programs.h"

/* One device of a build, and what its driver said while the program was alive. */
struct build_device {
    uint64_t handle;
    struct device device;
    /* A cl_build_status. */
    int32_t state;
    struct text log;
    struct kernels kernels;
};

/* A call that has begun to create or to build a program. */
struct pending_build {
    struct trace_event event;
    /* What command_interruptions gave when the call began. */
    int interruptions;
    /* For a call that creates a program, or builds a binary from this trace; or NULL. */
    struct traced_text *text;
    /* For a call that builds; or NULL. */
    struct traced_program *program;
    /* For the build of a binary from this trace, which is a program of its own only if it fails. */
    char *binary_options;
    /* Whether the files that its compiler opens are wanted, and where their list starts. */
    bool watches_opens;
    size_t opens_start;
    struct build_device *devices;
    size_t device_count;
    /* The compiler has finished in so many seconds, and the devices have been asked. */
    bool is_over;
    double seconds;
};

/* What following builds needs. Its pointers are borrowed. */
struct traced_builds {
    struct traced_programs programs;
    struct traced_devices *devices;
    struct traced_processes *processes;
    struct origins origins;
    bool refuses_binaries;
    /* Shallow copies of the builds that have failed and have yet to be shown. */
    struct builds news;
};

/* How a call has ended. */
struct call_result {
    /* For a build with a callback, the status may come from the devices. */
    int status;
    /* A failure is among the builds, so it need not be shown as a failed call too. */
    bool is_build;
};

/* Gives the call its instruction. `is_alone` says that its process has no other pending build. */
struct pending_build build_begins(struct traced_builds *builds, struct traced_call *call,
                                  bool is_alone);
void build_calls_back(struct traced_builds *builds, struct pending_build *pending,
                      struct traced_call *call);
struct call_result build_ends(struct traced_builds *builds, struct pending_build *pending,
                              struct traced_call *call);
/* For a call that will never be seen to end. After a callback, what the devices said then holds. */
void build_is_cut_off(struct traced_builds *builds, struct pending_build *pending,
                      enum outcome outcome, const char *detail);
void pending_build_free(struct pending_build *pending);

/* The rest is in build_entries.c. */

/* How a build has ended on one device. */
struct build_ending {
    enum outcome outcome;
    /* OpenCL's code for a failure, or words for a process that ended. */
    int status;
    const char *detail;
    /* Negative if the compiler never finished. */
    double seconds;
    /* The call that waits, or NULL if the driver cannot be asked. */
    struct traced_call *call;
};

/* These ask about the program that is the call's result, which may be 0. */
void ask_state_and_log(struct build_device *device, struct traced_call *call);
/* For a good build. Nothing is asked if the program has been built on the device before. */
void ask_kernels(struct build_device *device, const struct traced_program *program,
                 struct traced_call *call);
/* Adds a build to the pending one's program, or counts it if the same has happened before. */
void enter_build(struct traced_builds *builds, const struct pending_build *pending,
                 struct build_device *device, const struct build_ending *ending);

#endif
