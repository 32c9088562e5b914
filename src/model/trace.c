#include "model/trace.h"

static const struct field failure_fields[] = {
    FIELD(struct call_failure, function, "call", ALWAYS),
    FIELD(struct call_failure, error, "error", ALWAYS),
    FIELD(struct call_failure, code, "code", ALWAYS),
    FIELD(struct call_failure, kernel, "kernel", ALWAYS),
    FIELD(struct call_failure, hint, "hint", ALWAYS),
    FIELD(struct call_failure, count, "count", ALWAYS),
    {0},
};
static const struct codec failure_codec = STRUCT_CODEC(struct call_failure, failure_fields);

static const struct field driver_fields[] = {
    FIELD(struct failed_driver, library, "library", ALWAYS),
    FIELD(struct failed_driver, detail, "detail", ALWAYS),
    {0},
};
static const struct codec failed_driver_codec = STRUCT_CODEC(struct failed_driver, driver_fields);

static const struct field launch_fields[] = {
    FIELD(struct unfinished_launch, kernel, "kernel", ALWAYS),
    FIELD_AS(struct unfinished_launch, global, "global", &range_codec, ALWAYS),
    FIELD_AS(struct unfinished_launch, local, "local", &range_codec, ALWAYS),
    FIELD(struct unfinished_launch, count, "count", ALWAYS),
    {0},
};
static const struct codec launch_codec = STRUCT_CODEC(struct unfinished_launch, launch_fields);

static js *encode_kernel_names(const void *value)
{
    const struct last_activity *activity = value;
    js *names = js_array();
    EACH (launch, activity->launches, activity->launch_count)
        js_push(names, js_string(launch->kernel));
    return names;
}

static const struct codec kernel_names_codec = {sizeof(struct last_activity),
                                                .encode = encode_kernel_names};

static const struct field recording_fields[] = {
    FIELD(struct recording_summary, launches, "launches", ALWAYS),
    FIELD(struct recording_summary, recorded, "recorded", ALWAYS),
    FIELD(struct recording_summary, from_binaries, "from_binaries", ALWAYS),
    FIELD(struct recording_summary, bytes, "bytes", ALWAYS),
    FIELD_AS(struct recording_summary, obstacles, "not_recorded", &number_map_codec, ALWAYS),
    FIELD(struct recording_summary, stopped, "stopped", ALWAYS),
    {0},
};
static const struct codec recording_codec =
    STRUCT_CODEC(struct recording_summary, recording_fields);

static const char *const kind_names[] = {"kernel", "transfer", "build", "wait"};
static const struct codec kind_codec = ENUM_CODEC(kind_names, PROFILE_KERNEL);

const char *profile_kind_name(enum profile_kind kind)
{
    return kind_names[kind];
}

/* A time that is wholly unknown is null, and not 0. */
static js *encode_seconds(const void *value)
{
    const struct profile_row *row = value;
    return row->untimed < row->count ? codec_encode(&real_codec, &row->seconds) : NULL;
}

static const struct codec seconds_codec = {sizeof(struct profile_row), .encode = encode_seconds};

static const struct field row_fields[] = {
    FIELD(struct profile_row, name, "name", ALWAYS),
    FIELD_AS(struct profile_row, kind, "kind", &kind_codec, ALWAYS),
    FIELD(struct profile_row, count, "count", ALWAYS),
    {"seconds", &seconds_codec, SHAPE_VALUE, ALWAYS, .size = sizeof(struct profile_row)},
    FIELD(struct profile_row, bytes, "bytes", ALWAYS),
    FIELD(struct profile_row, untimed, "untimed", OMIT_IF_EMPTY),
    {0},
};
static const struct codec row_codec = STRUCT_CODEC(struct profile_row, row_fields);

static const struct field profile_fields[] = {
    FIELD_ARRAY(struct trace_summary, profile, profile_count, "profile", &row_codec, ALWAYS),
    {0},
};

static const struct field trace_fields[] = {
    FIELD(struct trace_summary, hooked_processes, "loaders", ALWAYS),
    FIELD(struct trace_summary, contexts, "contexts", ALWAYS),
    FIELD(struct trace_summary, without_platform, "without_platform", ALWAYS),
    FIELD(struct trace_summary, refused_binaries, "refused_binaries", ALWAYS),
    FIELD(struct trace_summary, losses, "losses", ALWAYS),
    FIELD(struct trace_summary, unhooked_loaders, "unhooked_loaders", ALWAYS),
    FIELD_ARRAY(struct trace_summary, failed_drivers, failed_driver_count, "failed_drivers",
                &failed_driver_codec, ALWAYS),
    FIELD_AS(struct trace_summary, last_activity, "in_flight", &kernel_names_codec, ALWAYS),
    FIELD_ARRAY(struct trace_summary, last_activity.launches, last_activity.launch_count,
                "launches", &launch_codec, ALWAYS),
    FIELD(struct trace_summary, last_activity.call, "fatal_call", ALWAYS),
    FIELD(struct trace_summary, added_options, "added_options", OMIT_IF_EMPTY),
    FIELD(struct trace_summary, command, "command", ALWAYS),
    FIELD(struct trace_summary, directory, "directory", ALWAYS),
    FIELD(struct trace_summary, signal, "signal", ALWAYS),
    FIELD(struct trace_summary, exit_status, "exit_status", OMIT_IF_EMPTY),
    FIELD(struct trace_summary, last_activity.hint, "fatal_hint", OMIT_IF_EMPTY),
    FIELD(struct trace_summary, last_activity.other_calls, "other_calls", OMIT_IF_EMPTY),
    FIELD(struct trace_summary, last_activity.unlisted_launches, "unlisted_launches",
          OMIT_IF_EMPTY),
    FIELD(struct trace_summary, last_activity.driver, "fatal_driver", OMIT_IF_EMPTY),
    FIELD(struct trace_summary, saved_files, "saved_files", ALWAYS),
    FIELD_POINTER(struct trace_summary, recording, "recording", &recording_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec trace_codec = STRUCT_CODEC(struct trace_summary, trace_fields);

/* The key "trace" holds all but the failed calls, so its row stands for the whole structure. */
static const struct field top_fields[] = {
    FIELD_ARRAY(struct trace_summary, failures, failure_count, "calls", &failure_codec, ALWAYS),
    {"trace", &trace_codec, SHAPE_VALUE, ALWAYS, .size = sizeof(struct trace_summary)},
    {0},
};
static const struct field summary_fields[] = {
    FIELD_GROUP(struct trace_summary, is_present, top_fields),
    FIELD_GROUP(struct trace_summary, has_profile, profile_fields),
    {0},
};
const struct codec trace_summary_codec = STRUCT_CODEC(struct trace_summary, summary_fields);
