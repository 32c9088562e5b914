/* How the loading of a driver, a build or a run has ended. */
#ifndef CLPROBE_MODEL_VERDICT_H
#define CLPROBE_MODEL_VERDICT_H

#include "base/codec.h"
#include "base/status.h"

enum outcome {
    OUTCOME_OK,
    OUTCOME_FAILED,
    OUTCOME_SKIPPED,
    /* These three are faults: the driver did not come back from a call. */
    OUTCOME_CRASHED,
    OUTCOME_EXITED,
    OUTCOME_TIMED_OUT,
    /* Only for a driver. */
    OUTCOME_NO_PLATFORMS,
    OUTCOME_LOAD_FAILED,
    /* Only for a run. */
    OUTCOME_WRONG_RESULT,
    OUTCOME_OUT_OF_BOUNDS,
    OUTCOME_INVALID_ACCESS,
};

/* An outcome with its circumstances. It starts as zeros, which is ok, and owns its strings. */
struct verdict {
    enum outcome outcome;
    /* The call that failed or faulted, and words about that. Either may be NULL. */
    char *call;
    char *detail;
};

/* A name that it does not know counts as a failure, never as ok. */
extern const struct codec outcome_codec;
/* The keys status, call and detail of a driver. */
extern const struct codec verdict_codec;
/* The same for a build or a run, whose status does not tell an exit from a crash. */
extern const struct codec work_verdict_codec;

/* As a driver's status in the report. */
const char *outcome_name(enum outcome outcome);
bool outcome_is_fault(enum outcome outcome);
/* It is neither ok nor skipped. */
bool outcome_is_failure(enum outcome outcome);
/* For a build or a run. */
enum exit_status outcome_exit_status(enum outcome outcome);

/* Copies the strings. */
void verdict_set(struct verdict *verdict, enum outcome outcome, const char *call,
                 const char *detail);
void verdict_copy(struct verdict *verdict, const struct verdict *other);
/* Copies a fault into a verdict that has none yet, so that the first one stays. */
void verdict_keep_first_fault(struct verdict *verdict, const struct verdict *other);
/* Such as "crashed in clFinish: SIGSEGV (Segmentation fault)". */
void verdict_describe_fault(struct text *text, const struct verdict *verdict);
void verdict_free(struct verdict *verdict);

#endif
