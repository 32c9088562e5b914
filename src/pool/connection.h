/* The main process's end of one worker: sends a job, gathers the answer, tells how it ended. */
#ifndef CLPROBE_POOL_CONNECTION_H
#define CLPROBE_POOL_CONNECTION_H

#include "os/process.h"
#include "pool/job.h"

/* The longest wait for one call, in seconds. */
struct timeouts {
    double call;
    double build;
};

/* One worker process, and how far it has come with its job. */
struct connection {
    struct process *process;
    /* NULL while the worker is idle. */
    struct job *job;
    /* The start of a frame that has not all arrived. */
    struct text incoming;
    double job_started;
    /* When the job first called a compiler; 0 until then. */
    double compiler_started;
    double call_started;
    double call_limit;
    uint64_t peak_kib;
};

void connection_send(struct connection *connection, struct job *job,
                     const struct timeouts *timeouts);
/* Handles what has been gathered from the worker. True once the job has its verdict. */
bool connection_advance(struct connection *connection, const struct timeouts *timeouts);
void connection_close(struct connection *connection);

#endif
