#include "device/probe.h"

#include "model/build_order.h"
#include "model/driver_order.h"

static bool take_answer(struct job *job, const js *record, const char *data, size_t length)
{
    (void)data;
    (void)length;
    struct null_answers *answers = job->context;
    struct null_record decoded = {0};
    codec_decode(&null_record_codec, &decoded, record);
    if (!decoded.answer)
        return false;
    *APPEND(answers->items, answers->count) = *decoded.answer;
    free(decoded.answer);
    return true;
}

struct null_answers probe_null_platform(const struct probe *probe)
{
    struct null_answers answers = {0};
    AUTO(job_free)
    struct job job = {.order = order_encode("null-platform", NULL, NULL),
                      .on_record = take_answer,
                      .context = &answers};
    pool_ask(probe->pool, probe_add_team_of_sound_drivers(probe), &job);

    AUTO(verdict_free) struct verdict verdict = {0};
    job_note_fault(&job, &verdict);
    AUTO(order_failure_free) struct order_failure failure = job_failure(&job);
    struct text problem = {0};
    if (outcome_is_fault(verdict.outcome))
        verdict_describe_fault(&problem, &verdict);
    else
        text_put(&problem, string_or(failure.error, "no platform"));
    answers.problem = text_take(&problem);
    return answers;
}
