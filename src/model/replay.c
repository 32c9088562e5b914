#include "model/replay.h"

static const char *const status_names[] = {"same",          "rounding",       "varies", "differs",
                                           "out_of_bounds", "invalid_access", "failed", "crashed",
                                           "timed_out",     "skipped"};
static const struct codec status_codec = ENUM_CODEC(status_names, REPLAY_FAILED);

static const struct field launch_fields[] = {
    FIELD(struct replayed_launch, number, "number", ALWAYS),
    FIELD(struct replayed_launch, kernel, "kernel", ALWAYS),
    FIELD(struct replayed_launch, device, "device", ALWAYS),
    FIELD_AS(struct replayed_launch, status, "status", &status_codec, ALWAYS),
    FIELD(struct replayed_launch, makes_nan, "makes_nan", ALWAYS),
    FIELD_ARRAY(struct replayed_launch, mismatches, mismatch_count, "mismatches", &mismatch_codec,
                ALWAYS),
    FIELD(struct replayed_launch, detail, "detail", OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, file, "file", OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, line, "line", OMIT_IF_EMPTY),
    FIELD_AS(struct replayed_launch, global, "global", &range_codec, ALWAYS),
    FIELD_AS(struct replayed_launch, local, "local", &range_codec, ALWAYS),
    FIELD(struct replayed_launch, first_nan, "first_nan", OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, rounding_error, "max_rounding_error", OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, rounding_read_as, "read_as", OMIT_IF_EMPTY),
    FIELD_ARRAY(struct replayed_launch, overruns, overrun_count, "overruns", &overrun_codec,
                OMIT_IF_EMPTY),
    FIELD_POINTER(struct replayed_launch, diagnostics, "diagnostics", &diagnostics_codec,
                  OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, warnings, "warnings", OMIT_IF_EMPTY),
    FIELD(struct replayed_launch, output, "output", OMIT_IF_EMPTY),
    {0},
};
static const struct codec launch_codec = STRUCT_CODEC(struct replayed_launch, launch_fields);

static const struct field list_fields[] = {
    FIELD_ARRAY(struct replayed_launches, items, count, "launches", &launch_codec, ALWAYS),
    {0},
};
static const struct field top_fields[] = {
    FIELD_GROUP(struct replayed_launches, is_present, list_fields),
    {0},
};
const struct codec replayed_launches_codec = STRUCT_CODEC(struct replayed_launches, top_fields);

const char *replay_status_name(enum replay_status status)
{
    return status_names[status];
}

enum exit_status replay_status_exit(enum replay_status status)
{
    if (status == REPLAY_CRASHED || status == REPLAY_TIMED_OUT)
        return STATUS_DRIVER_FAULT;
    return status == REPLAY_SAME || status == REPLAY_ROUNDING || status == REPLAY_SKIPPED
               ? STATUS_OK
               : STATUS_FAILED;
}

/* A kernel may vary harmlessly, and an application may choose other options for another device. */
static int weight_of(const struct replayed_launch *launch)
{
    if (replay_status_exit(launch->status) == STATUS_OK)
        return 0;
    return launch->is_unbuilt ? 1 : launch->status == REPLAY_VARIES ? 2 : 3;
}

const struct replayed_launch *replay_answer(const struct replayed_launches *launches)
{
    const struct replayed_launch *answer = NULL;
    EACH (launch, launches->items, launches->count)
        if (weight_of(launch) > (answer ? weight_of(answer) : 0))
            answer = launch;
    return answer;
}

enum exit_status replay_exit_status(const struct replayed_launches *launches)
{
    enum exit_status status = STATUS_OK;
    bool has_judged = false;
    EACH (launch, launches->items, launches->count) {
        status = status_worst(status, replay_status_exit(launch->status));
        has_judged |= launch->status != REPLAY_SKIPPED;
    }
    return has_judged ? status : STATUS_NO_DEVICE;
}
