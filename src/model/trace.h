/* What a trace has seen besides builds. */
#ifndef CLPROBE_MODEL_TRACE_H
#define CLPROBE_MODEL_TRACE_H

#include "model/launch_range.h"

#define DEFAULT_TRACE_DIRECTORY "clprobe-trace"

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

/* What --launches has recorded. */
struct recording_summary {
    /* All that have a number, and those whose inputs are saved. */
    uint64_t launches;
    uint64_t recorded;
    uint64_t from_binaries;
    uint64_t bytes;
    /* From each reason why a launch could not be recorded to how often that was so. */
    struct map obstacles;
    /* Why later launches are missing, or NULL. */
    char *stopped;
};

enum profile_kind { PROFILE_KERNEL, PROFILE_TRANSFER, PROFILE_BUILD, PROFILE_WAIT };

/* What --profile has measured of one kernel, one function or one program. */
struct profile_row {
    char *name;
    enum profile_kind kind;
    uint64_t count;
    /* So many of them are not in the seconds, since the driver gave no time. */
    uint64_t untimed;
    double seconds;
    uint64_t bytes;
};

/* The traced command, what came of its loaders and calls, and how it ended. */
struct trace_summary {
    /* False in the report of any other command. */
    bool is_present;
    /* Only the command's name, since its arguments may be private. */
    struct list command;
    /* NULL in a bug report, which keeps no files. */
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

    /* NULL without --launches. */
    struct recording_summary *recording;
    /* The costliest row comes first. */
    bool has_profile;
    struct profile_row *profile;
    size_t profile_count;
    uint64_t omitted_from_timeline;

    /* The signal that ended the command, or NULL. */
    char *signal;
    /* Only in a bug report, since `trace` passes it on as its own. */
    struct known_number exit_status;
    /* Of the process that can explain the command's end; zeros if there is none. */
    struct last_activity last_activity;
};

/* Its keys stand at the top of the report. */
extern const struct codec trace_summary_codec;

const char *profile_kind_name(enum profile_kind kind) NEVER_NULL;

#endif
