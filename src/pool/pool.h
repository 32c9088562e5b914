/* Runs jobs on warm workers, several at a time, and replaces the workers that fail. */
#ifndef CLPROBE_POOL_POOL_H
#define CLPROBE_POOL_POOL_H

#include "pool/connection.h"

struct pool;
/* Workers that are started alike, and so can take each other's jobs. */
struct team;

/* The call that has been under way for longest. */
struct pool_wait {
    const char *team_label;
    const char *call;
    double seconds;
};

/* Is called as work begins, several times a second after that, and with NULL when all is done. */
typedef void pool_observer(const struct pool_wait *wait);

/* How many jobs may be under way at once. */
struct pool_limits {
    size_t in_all;
    size_t per_team;
    /* Start a team's further workers only while they pay for their start-up. */
    bool thrifty;
};

#define ONE_JOB_PER_TEAM ((struct pool_limits){.in_all = SIZE_MAX, .per_team = 1})
#define ONE_JOB_IN_ALL ((struct pool_limits){.in_all = 1, .per_team = 1})

/* The observer may be NULL. */
struct pool *pool_new(struct timeouts timeouts, pool_observer *observer) NEVER_NULL;
/*
 * The pool owns the team. The label is what to call it while it keeps the user waiting. The
 * library, if any, is the one that the loader is narrowed to.
 */
struct team *pool_add_team(struct pool *pool, const char *label, const char *loader,
                           const char *library) NEVER_NULL;
/* For a team with NO_LOADER: one more driver to load. */
void team_add_library(struct team *team, const char *library);
/* Changes the environment of the workers yet to start. A value of NULL unsets. */
void team_set_variable(struct team *team, const char *name, const char *value);
/* Starts a worker ahead of its job. A failure sets errno, and does not end the program. */
bool pool_start_worker(struct pool *pool, struct team *team);
/* The caller owns the job, which must stay in place until it has its verdict. */
void team_submit(struct team *team, struct job *job);
void team_submit_first(struct team *team, struct job *job);

/* Starts what it may, and waits briefly for answers. False once every job has its verdict. */
bool pool_step(struct pool *pool, struct pool_limits limits);
/* Steps until every job has its verdict. */
void pool_run(struct pool *pool, struct pool_limits limits);
/* Submits one job, and runs the pool. */
void pool_ask(struct pool *pool, struct team *team, struct job *job);
/* Gives a job that is waiting or under way its verdict now. A job under way costs its worker. */
void pool_cancel(struct pool *pool, struct job *job);
/* Lets the teams that have faulted too often try again. */
void pool_forgive(struct pool *pool);
/* Ends the workers of a team. */
void pool_dismiss(struct pool *pool, const struct team *team);
void pool_free(struct pool *pool);

#endif
