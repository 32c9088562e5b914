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

void job_note_fault(const struct job *job, struct verdict *verdict)
{
    static const enum outcome outcomes[] = {[JOB_CRASHED] = OUTCOME_CRASHED,
                                            [JOB_TIMED_OUT] = OUTCOME_TIMED_OUT,
                                            [JOB_EXITED] = OUTCOME_EXITED};
    if (job->end != JOB_DONE && job->end != JOB_CANCELLED)
        verdict_set(verdict, outcomes[job->end], job->call, job->detail);
}

const char *job_end_name(enum job_end end)
{
    static const char *const names[] = {"ok", "crashed", "timed_out", "exited", "cancelled"};
    return names[end];
}
