/* What came of replaying a recording. */
#ifndef CLPROBE_MODEL_REPLAY_H
#define CLPROBE_MODEL_REPLAY_H

#include "model/run.h"

enum replay_status {
    REPLAY_SAME,
    REPLAY_ROUNDING,
    REPLAY_VARIES,
    REPLAY_DIFFERS,
    REPLAY_OUT_OF_BOUNDS,
    REPLAY_INVALID_ACCESS,
    REPLAY_FAILED,
    REPLAY_CRASHED,
    REPLAY_TIMED_OUT,
    REPLAY_SKIPPED,
    REPLAY_STATUS_COUNT
};

/* One launch on one device. It owns all that it holds. */
struct replayed_launch {
    uint64_t number;
    char *kernel;
    char *device;
    enum replay_status status;
    /* Why it was skipped or has failed; or NULL. */
    char *detail;
    /* Where the kernel stands in the saved source; NULL and 0 if that is not known. */
    char *file;
    size_t line;
    struct range global;
    struct range local;
    /* The device and its driver are like those of the recording. */
    bool is_recorded_device;
    /* It never ran, since its program does not build on the device. */
    bool is_unbuilt;
    /* If finite inputs give a NaN or an infinity, words for the first, as in "y[3] is nan". */
    bool makes_nan;
    char *first_nan;
    /* The largest difference that counts as rounding, and the type if that is only guessed. */
    double rounding_error;
    const char *rounding_read_as;
    struct mismatch *mismatches;
    size_t mismatch_count;
    struct overrun *overruns;
    size_t overrun_count;
    /* A simulator's reports that no earlier launch has had; or NULL. */
    struct diagnostics *diagnostics;
    struct list warnings;
    /* What the kernel and the driver printed, where that is wanted; else NULL. */
    char *output;
};

/* The launches of a report, by number and then by device. */
struct replayed_launches {
    /* False in the report of any other command. */
    bool is_present;
    struct replayed_launch *items;
    size_t count;
};

/* It only encodes and releases. Its key stands at the top of the report. */
extern const struct codec replayed_launches_codec;

const char *replay_status_name(enum replay_status status) NEVER_NULL;
enum exit_status replay_status_exit(enum replay_status status);
/* The launch to look at first, or NULL if none has gone wrong. */
const struct replayed_launch *replay_answer(const struct replayed_launches *launches);
enum exit_status replay_exit_status(const struct replayed_launches *launches);

#endif
