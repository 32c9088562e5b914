/* What a trace has seen besides builds. */
#ifndef CLPROBE_MODEL_TRACE_H
#define CLPROBE_MODEL_TRACE_H

#include "model/launch_range.h"

/* The calls of one function that have failed with one error, on one kernel. */
struct call_failure {
    char *function;
    /* OpenCL's code, and its name or else "error -9999". */
    int code;
    char *error;
    /* Either may be NULL. The hint explains the first of the calls. */
    char *kernel;
    char *hint;
    uint64_t count;
};

/* A driver that gave a traced process no platform. */
struct failed_driver {
    char *library;
    char *detail;
};

/* Launches of one kernel that a process had not seen finish when it ended. */
struct unfinished_launch {
    char *kernel;
    /* They have no axes if the launches differ in size, or the driver chooses the local one. */
    struct range global;
    struct range local;
    uint64_t count;
};

/* What a process was doing when it ended. Any string may be NULL. */
struct last_activity {
    /* The driver that it was loading. */
    char *driver;
    /* The latest call that it was in, the calls of its other threads, and why one may be fatal. */
    char *call;
    struct list other_calls;
    char *hint;
    /* The oldest comes first. There was no room for the unlisted ones, which came later. */
    struct unfinished_launch *launches;
    size_t launch_count;
    uint64_t unlisted_launches;
};

/* The traced command, what came of its loaders and calls, and how it ended. */
struct trace_summary {
    /* False in the report of any other command. */
    bool is_present;
    /* Only the command's name, since its arguments may be private. */
    struct list command;
    char *directory;
    uint64_t saved_files;
    bool added_options;
    uint64_t refused_binaries;
    uint64_t contexts;
    /* Events and opened files that a process could not report. */
    uint64_t losses;

    /* These two count processes. */
    uint64_t hooked_processes;
    uint64_t without_platform;
    struct list unhooked_loaders;
    struct failed_driver *failed_drivers;
    size_t failed_driver_count;

    struct call_failure *failures;
    size_t failure_count;

    /* The signal that ended the command, or NULL. */
    char *signal;
    /* Of the process that can explain the command's end; zeros if there is none. */
    struct last_activity last_activity;
};

/* It only encodes and releases. Its keys stand at the top of the report. */
extern const struct codec trace_summary_codec;

#endif
