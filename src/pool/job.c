#include "pool/job.h"

void job_set_end(struct job *job, enum job_end end, char *detail)
{
    job->end = end;
    free(job->detail);
    job->detail = detail;
}

void job_reset(struct job *job)
{
    job_set_end(job, JOB_DONE, NULL);
    js_free(job->answer);
    free(job->call);
    job->answer = NULL;
    job->call = NULL;
    text_free(&job->output);
    text_free(&job->errors);
}

void job_free(struct job *job)
{
    job_reset(job);
    js_free(job->order);
    job->order = NULL;
    text_free(&job->data);
}

struct order_failure job_failure(const struct job *job)
{
    struct order_failure failure = {0};
    codec_decode(&order_failure_codec, &failure, job->answer);
    return failure;
}

enum outcome job_outcome(const struct job *job)
{
    static const enum outcome outcomes[] = {
        [JOB_DONE] = OUTCOME_OK,
        [JOB_CRASHED] = OUTCOME_CRASHED,
        [JOB_TIMED_OUT] = OUTCOME_TIMED_OUT,
        [JOB_EXITED] = OUTCOME_EXITED,
        [JOB_CANCELLED] = OUTCOME_FAILED,
    };
    return outcomes[job->end];
}

void job_note_fault(const struct job *job, struct verdict *verdict)
{
    if (outcome_is_fault(job_outcome(job)))
        verdict_set(verdict, job_outcome(job), job->call, job->detail);
}
