#include "model/verdict.h"

#define OUTCOME_NAMES(exited)                                                                   \
    {                                                                                           \
        [OUTCOME_OK] = "ok", [OUTCOME_FAILED] = "failed", [OUTCOME_SKIPPED] = "skipped",        \
        [OUTCOME_CRASHED] = "crashed", [OUTCOME_EXITED] = (exited),                             \
        [OUTCOME_TIMED_OUT] = "timed_out", [OUTCOME_NO_PLATFORMS] = "no_platforms",             \
        [OUTCOME_LOAD_FAILED] = "load_failed", [OUTCOME_WRONG_RESULT] = "wrong_result",         \
        [OUTCOME_OUT_OF_BOUNDS] = "out_of_bounds", [OUTCOME_INVALID_ACCESS] = "invalid_access", \
    }

static const char *const names[] = OUTCOME_NAMES("exited");
static const char *const work_names[] = OUTCOME_NAMES("crashed");

const struct codec outcome_codec = ENUM_CODEC(names, OUTCOME_FAILED);
static const struct codec work_outcome_codec = ENUM_CODEC(work_names, OUTCOME_FAILED);

static const struct field verdict_fields[] = {
    FIELD_AS(struct verdict, outcome, "status", &outcome_codec, ALWAYS),
    FIELD(struct verdict, call, "call", ALWAYS),
    FIELD(struct verdict, detail, "detail", ALWAYS),
    {0},
};
const struct codec verdict_codec = STRUCT_CODEC(struct verdict, verdict_fields);

static const struct field work_verdict_fields[] = {
    FIELD_AS(struct verdict, outcome, "status", &work_outcome_codec, ALWAYS),
    FIELD(struct verdict, call, "call", ALWAYS),
    FIELD(struct verdict, detail, "detail", ALWAYS),
    {0},
};
const struct codec work_verdict_codec = STRUCT_CODEC(struct verdict, work_verdict_fields);

const char *outcome_name(enum outcome outcome)
{
    return names[outcome];
}

bool outcome_is_fault(enum outcome outcome)
{
    return outcome == OUTCOME_CRASHED || outcome == OUTCOME_EXITED || outcome == OUTCOME_TIMED_OUT;
}

bool outcome_is_failure(enum outcome outcome)
{
    return outcome != OUTCOME_OK && outcome != OUTCOME_SKIPPED;
}

enum exit_status outcome_exit_status(enum outcome outcome)
{
    if (outcome_is_fault(outcome))
        return STATUS_DRIVER_FAULT;
    return outcome_is_failure(outcome) ? STATUS_FAILED : STATUS_OK;
}

void verdict_set(struct verdict *verdict, enum outcome outcome, const char *call,
                 const char *detail)
{
    verdict->outcome = outcome;
    set_string(&verdict->call, call);
    set_string(&verdict->detail, detail);
}

void verdict_copy(struct verdict *verdict, const struct verdict *other)
{
    verdict_set(verdict, other->outcome, other->call, other->detail);
}

void verdict_keep_first_fault(struct verdict *verdict, const struct verdict *other)
{
    if (outcome_is_fault(other->outcome) && !outcome_is_fault(verdict->outcome))
        verdict_copy(verdict, other);
}

void verdict_describe_fault(struct text *text, const struct verdict *verdict)
{
    const char *detail = verdict->detail ? verdict->detail : "no detail";
    if (!verdict->call) {
        text_format(text, "was %s", detail);
        return;
    }
    /* In a saved build or run, only the detail tells an exit from a crash. */
    const char *verb = verdict->outcome == OUTCOME_TIMED_OUT ? "hung"
                       : starts_with(detail, "exit")         ? "exited"
                                                             : "crashed";
    text_format(text, "%s in %s: %s", verb, verdict->call, detail);
}

void verdict_free(struct verdict *verdict)
{
    codec_release(&verdict_codec, verdict);
}
