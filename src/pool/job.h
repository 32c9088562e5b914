/* One piece of work for a worker, and its answer. */
#ifndef CLPROBE_POOL_JOB_H
#define CLPROBE_POOL_JOB_H

#include "model/build_order.h"
#include "model/verdict.h"

enum job_end { JOB_DONE, JOB_CRASHED, JOB_TIMED_OUT, JOB_EXITED, JOB_CANCELLED };

/* A job's call until its worker announces one. */
#define JOB_FIRST_STEP "start-up"

struct team;

/* Ends a job's output or errors where they were too long to keep. */
#define OUTPUT_IS_CUT "\n[clprobe: the rest of this output is cut]\n"

/* An order for a worker, how to schedule it, and what has come of it. */
struct job {
    /* What the worker is to do, and the bytes that go with it. */
    js *order;
    struct text data;
    /* Optional. Fills order and data just before they are sent; false cancels the job. */
    bool (*prepare)(struct job *job);
    /* Optional. Sees each record first, and returns true to keep it out of `answer`. */
    bool (*on_record)(struct job *job, const js *record, const char *data, size_t length);
    /* Optional. Sees all that the driver writes to standard error. False cancels the job. */
    bool (*on_errors)(struct job *job, const char *bytes, size_t length);
    /* Optional. May submit further jobs, this one among them. */
    void (*on_done)(struct job *job);
    void *context;
    /* Run in a worker that has done no heavy job yet. */
    bool wants_fresh_worker;
    /* Builds and launches are heavy: they can leave a driver in another state. */
    bool heavy;
    /* Its worker holds programs for later jobs, and so is not replaced for having grown. */
    bool may_grow;
    /* Bits for the lasting states that the job leaves its worker in, and that it must not meet. */
    unsigned leaves;
    unsigned avoids;
    /* How long the job should take beside its team's other jobs, in any unit. */
    double weight;

    enum job_end end;
    /* Whether the worker had done a heavy job before this one. */
    bool worker_was_used;
    /* The members of all records, later ones winning. */
    js *answer;
    /* The call last announced, and for a fault, what happened in it. */
    char *call;
    char *detail;
    /* For JOB_EXITED. */
    int exit_status;
    /* What the driver wrote to standard output and to standard error. */
    struct text output;
    struct text errors;

    /* The pool's own: the queue that holds the job, if any, and its neighbours there. */
    struct team *queued_in;
    struct job *previous;
    struct job *next;
};

/* Takes over the detail, which may be NULL. */
void job_set_end(struct job *job, enum job_end end, char *detail);
/* Forgets the answer, so that the job can be submitted again. */
void job_reset(struct job *job);
void job_free(struct job *job);
/* What the worker has recorded with send_failure, if anything. */
struct order_failure job_failure(const struct job *job);
/* By its end alone. A job that was cancelled has failed. */
enum outcome job_outcome(const struct job *job);
/* Gives the verdict the fault that the job has ended in, if any. */
void job_note_fault(const struct job *job, struct verdict *verdict);

#endif
