/* What came of launching a kernel on a device, for `run`, `smoke` and `doctor`. */
#ifndef CLPROBE_MODEL_RUN_H
#define CLPROBE_MODEL_RUN_H

#include "model/diagnostic.h"
#include "model/launch_range.h"
#include "model/report.h"

/* The steps of a launch, in order. */
enum run_stage {
    RUN_STAGE_NONE,
    /* clprobe has refused the launch, which never reached the driver. */
    RUN_STAGE_CHECK,
    RUN_STAGE_CONTEXT,
    RUN_STAGE_QUEUE,
    RUN_STAGE_BUILD,
    RUN_STAGE_LAUNCH,
    RUN_STAGE_READ,
    RUN_STAGE_COMPARE,
    RUN_STAGE_RELEASE,
};

#define EXPECTED_NUMBERS "the expected ones"

enum { DIFFERENCES_LISTED = 5, ERROR_DIGITS = 4 };

/* One number of an output that is not the expected one. */
struct wrong_number {
    /* Counts structures if there is a member, and else numbers. */
    size_t index;
    /* JSON numbers, which keep the digits that suit their type. */
    js *actual;
    js *expected;
    /* Such as "pairs[1].n", or NULL. */
    char *member;
};

/* How an output differs from what was expected, or from another device's. */
struct mismatch {
    char *argument;
    /* The other device, or NULL. */
    char *against;
    size_t count;
    size_t total;
    struct wrong_number *first;
    size_t first_count;
    /* By absolute error. The smoke tests list none, and leave the two errors at 0. */
    struct wrong_number *worst;
    size_t worst_count;
    double max_absolute_error;
    double max_relative_error;
    /* The type that the bytes were taken for, if that is not the argument's own; else NULL. */
    char *read_as;
    /* An image's size, if its pixels are to be named. It is not in the report. */
    struct range extent;
};

/* An access beyond a buffer. */
struct overrun {
    char *argument;
    size_t size;
    /* The first stray byte that was seen, from the buffer's start. */
    int64_t byte;
    bool is_read;
    /* These two are not in the report: the argument's index, and the last stray byte known. */
    size_t index;
    int64_t farthest;
};

/* The elements of an output that the kernel never wrote. */
struct unwritten {
    char *argument;
    size_t count;
    size_t total;
    size_t first;
    /* Some of the first element's numbers were written. */
    bool partly;
};

/* One local size of a sweep. The times are 0 if the driver reports none. */
struct sweep_row {
    struct range local;
    double kernel_seconds;
    double min_kernel_seconds;
    enum outcome outcome;
};

/* A buffer or an image that --print asks for. */
struct printed_buffer {
    char *name;
    /* A js_sequence of all numbers, and one of the same bytes as structures or NULL. */
    js *numbers;
    js *structures;
    /* NULL unless the buffer reads as text. The report shares this string, which may be long. */
    js *text;
    size_t vector_width;
};

/* One launch on one device. It owns all that it holds, and a name in it is never NULL. */
struct run {
    char *device;
    char *kernel;
    /* An exit of the driver counts as OUTCOME_CRASHED. */
    struct verdict verdict;
    /* Where a run that is not ok stopped, and OpenCL's error or NULL. */
    enum run_stage stage;
    char *error;
    struct range global;
    struct range local;
    struct range offset;
    /* The build log, and the driver's standard output and standard error. Each may be NULL. */
    char *log;
    char *printed;
    char *output;
    /* A time is 0 if unknown. With repeats, kernel_seconds is their median. */
    double build_seconds;
    double kernel_seconds;
    double min_kernel_seconds;
    size_t repeats;
    struct mismatch *mismatches;
    size_t mismatch_count;
    struct overrun *overruns;
    size_t overrun_count;
    /* The buffers that could not get guard zones. */
    struct list unguarded;

    /* The length of smoke's vector addition, and its bandwidth if measured. Else 0. */
    size_t size;
    double gigabytes_per_second;
    /* The ability that `smoke --all` tries, or NULL; and whether the device advertises it. */
    char *feature;
    enum answer offered;

    /* The kernel is the user's, and only then is there any of the rest. */
    bool is_users;
    /* What clprobe has chosen, as the words of a command line. */
    struct list defaults;
    struct list warnings;
    /* The arguments that were held against --expect. */
    struct list expected;
    /* The device that the results were held against, or NULL. */
    char *compared_with;
    bool unwritten_is_known;
    struct unwritten *unwritten;
    size_t unwritten_count;
    struct sweep_row *sweep;
    size_t sweep_count;
    struct printed_buffer *buffers;
    size_t buffer_count;
    /* What a simulator has found; NULL on other devices. */
    struct diagnostics *diagnostics;
};

/* The runs of a report. Those of one device stand together, but for smoke's abilities. */
struct runs {
    struct run *items;
    size_t count;
};

/* A run is decoded without its diagnostics and its printed buffers. */
extern const struct codec run_stage_codec, mismatch_codec, overrun_codec, run_codec;
/* Its key stands at the top of the report. */
extern const struct codec runs_codec;

/* "?" for RUN_STAGE_NONE. */
const char *run_stage_name(enum run_stage stage) NEVER_NULL;
bool run_is_ok(const struct run *run);
/* Whether it has failed on the device. A launch that clprobe refused never reached the driver. */
bool run_is_broken(const struct run *run);
/* Sets the outcome, the stage and the detail, which may be NULL. */
void run_fail(struct run *run, enum outcome outcome, enum run_stage stage, const char *detail);
/* Whether the driver failed or crashed at a stage where it writes files, up to `last`. */
bool run_may_lack_files(const struct run *run, enum run_stage last);
void run_warn(struct run *run, const char *format, ...) PRINTF_LIKE(2, 3);
/* Takes over a mismatch that has a count, and marks a good run as wrong. `against` may be NULL. */
void run_add_mismatch(struct run *run, struct mismatch *mismatch, const char *argument,
                      const char *against);
void run_free(struct run *run);
void mismatch_free(struct mismatch *mismatch);

/* Why a run is not ok: the fault, the first mismatch, the error or the detail. */
void run_describe_cause(struct text *text, const struct run *run);
/* The same after "KERNEL failed at the STAGE stage: ". */
void run_describe_failure(struct text *text, const struct run *run);
void overrun_describe(struct text *text, const struct overrun *overrun);
/* `expected` is what to call the numbers, unless they are another device's. */
void mismatch_describe(struct text *text, const struct mismatch *mismatch, const char *expected);

/* Takes over the run, and leaves zeros in its place. */
void runs_add(struct runs *runs, struct run *run);
/* Moves all of the others to the end. */
void runs_extend(struct runs *runs, struct runs *others);
/* The first run on the device with that id, or NULL. */
const struct run *runs_find(const struct runs *runs, const char *device);
/* A run that was refused before it started counts as wrong usage. */
enum exit_status runs_exit_status(const struct runs *runs);
/* Drops the runs of a loaded report whose devices the report does not list. */
void runs_drop_unlisted(struct report *report);
/* Leaves no runs. */
void runs_free(struct runs *runs);

#endif
