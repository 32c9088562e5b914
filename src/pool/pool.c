#include "pool/pool.h"

#include "os/system.h"
#include "pool/protocol.h"
#include "pool/scaling.h"

#include <errno.h>

/* A timeout costs the user far more than a crash does, so fewer of them are borne. */
enum { STRIKE_LIMIT = 60, TIMEOUT_STRIKES = 20, CRASH_STRIKES = 1 };
enum { TICK_MS = 100, GROWTH_LIMIT_KIB = 256 * 1024 };

struct team {
    char *label;
    struct list arguments;
    /* The changes to the environment, as process_start takes them. */
    struct map environment;

    /* The queue of jobs that wait for a worker. */
    struct job *first;
    struct job *last;
    /* Grows with faults in a row. Past a limit, jobs are refused untried. */
    unsigned strikes;
    enum job_end last_fault;
    /* Its counts of workers and its stalled time are filled in only when they are needed. */
    struct workload workload;
    double last_taken;
};

/* A worker process, and what its jobs have done to it. */
struct worker {
    struct team *team;
    struct connection connection;
    /* Whether it has done a heavy job. */
    bool used;
    /* The lasting states that its jobs have left it in. */
    unsigned states;
    /* Peak memory after the first heavy job, which loads the compiler. */
    uint64_t warm_kib;
};

struct pool {
    struct timeouts timeouts;
    pool_observer *observer;
    /* 0 while the observer knows of no wait. */
    double last_told;
    struct team **teams;
    size_t team_count;
    struct worker **workers;
    size_t worker_count;
};

struct pool *pool_new(struct timeouts timeouts, pool_observer *observer)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    *pool = (struct pool){.timeouts = timeouts, .observer = observer};
    return pool;
}

struct team *pool_add_team(struct pool *pool, const char *label, const char *loader,
                           const char *library)
{
    struct team *team = xcalloc(1, sizeof *team);
    team->label = xstrdup(label);
    list_add(&team->arguments, WORKER_OPTION);
    list_add(&team->arguments, loader);
    if (library)
        list_add(&team->arguments, library);
    *APPEND(pool->teams, pool->team_count) = team;
    return team;
}

void team_add_library(struct team *team, const char *library)
{
    list_add(&team->arguments, library);
}

void team_set_variable(struct team *team, const char *name, const char *value)
{
    set_string(&map_put(&team->environment, name)->text, value);
}

static void enqueue(struct team *team, struct job *job, struct job *previous, struct job *next)
{
    job_reset(job);
    team->workload.queued_weight += job->weight;
    job->queued_in = team;
    job->previous = previous;
    job->next = next;
    *(previous ? &previous->next : &team->first) = job;
    *(next ? &next->previous : &team->last) = job;
}

void team_submit(struct team *team, struct job *job)
{
    enqueue(team, job, team->last, NULL);
}

void team_submit_first(struct team *team, struct job *job)
{
    enqueue(team, job, NULL, team->first);
}

static struct job *dequeue(struct team *team, struct job *job)
{
    *(job->previous ? &job->previous->next : &team->first) = job->next;
    *(job->next ? &job->next->previous : &team->last) = job->previous;
    job->queued_in = NULL;
    team->workload.queued_weight -= job->weight;
    team->last_taken = clock_seconds();
    return job;
}

static void deliver(struct job *job)
{
    if (job->on_done)
        job->on_done(job);
}

static void remove_worker(struct pool *pool, size_t index)
{
    connection_close(&pool->workers[index]->connection);
    free(pool->workers[index]);
    pool->workers[index] = pool->workers[--pool->worker_count];
}

static size_t count_workers(const struct pool *pool, const struct team *team, bool busy_only)
{
    size_t count = 0;
    for (size_t i = 0; i < pool->worker_count; i++)
        count += (!team || pool->workers[i]->team == team) &&
                 (!busy_only || pool->workers[i]->connection.job);
    return count;
}

/* An idle worker for the team's next job, one with a loaded compiler if there is a choice. */
static struct worker *idle_worker(const struct pool *pool, const struct team *team)
{
    struct worker *found = NULL;
    for (size_t i = 0; i < pool->worker_count; i++) {
        struct worker *worker = pool->workers[i];
        if (worker->team == team && !worker->connection.job &&
            !(worker->states & team->first->avoids) &&
            !(worker->used && team->first->wants_fresh_worker) && (!found || worker->used))
            found = worker;
    }
    return found;
}

static bool is_starting(const struct worker *worker)
{
    return worker->connection.job && !worker->used && worker->connection.compiler_started <= 0;
}

static bool deserves_another_worker(const struct pool *pool, const struct team *team)
{
    struct workload workload = team->workload;
    workload.busy_workers = count_workers(pool, team, true);
    workload.stalled_seconds = clock_seconds() - team->last_taken;
    for (size_t i = 0; i < pool->worker_count; i++)
        workload.starting_workers +=
            pool->workers[i]->team == team && is_starting(pool->workers[i]);
    return another_worker_pays(&workload);
}

/* Warm workers come first, since start-up is most of a job's cost; then the least served. */
static struct team *next_team(const struct pool *pool, struct pool_limits limits)
{
    struct team *best = NULL;
    size_t best_cost = SIZE_MAX;
    for (size_t i = 0; i < pool->team_count; i++) {
        struct team *team = pool->teams[i];
        if (!team->first || count_workers(pool, team, true) >= limits.per_team)
            continue;
        if (limits.thrifty && !idle_worker(pool, team) && !deserves_another_worker(pool, team))
            continue;
        const size_t cost = count_workers(pool, team, true) +
                            (idle_worker(pool, team) ? 0 : pool->worker_count + 1);
        if (cost < best_cost) {
            best = team;
            best_cost = cost;
        }
    }
    return best;
}

/* Drops the idle workers that have died and, if asked, all that are not a team's only one. */
static void prune_idle(struct pool *pool, bool spare_too)
{
    if (count_workers(pool, NULL, true) == pool->worker_count)
        return;
    processes_catch_up();
    for (size_t i = pool->worker_count; i-- > 0;) {
        const struct worker *worker = pool->workers[i];
        if (!worker->connection.job &&
            ((spare_too && count_workers(pool, worker->team, false) > 1) ||
             process_ending(worker->connection.process)))
            remove_worker(pool, i);
    }
}

bool pool_start_worker(struct pool *pool, struct team *team)
{
    prune_idle(pool, true);
    struct process *process = process_start(&team->arguments, &team->environment);
    if (!process)
        return false;
    struct worker *worker = xcalloc(1, sizeof *worker);
    worker->team = team;
    worker->connection.process = process;
    *APPEND(pool->workers, pool->worker_count) = worker;
    return true;
}

/* NULL if the system has no room for one more, but others are at work. */
static struct worker *start_worker(struct pool *pool, struct team *team)
{
    if (pool_start_worker(pool, team))
        return pool->workers[pool->worker_count - 1];
    if (!count_workers(pool, NULL, true))
        die("cannot start a worker process: %s", strerror(errno));
    return NULL;
}

static void dispatch(struct pool *pool, struct pool_limits limits)
{
    prune_idle(pool, false);
    while (count_workers(pool, NULL, true) < limits.in_all) {
        struct team *team = next_team(pool, limits);
        if (!team)
            return;
        if (team->strikes >= STRIKE_LIMIT) {
            struct job *refused = dequeue(team, team->first);
            job_set_end(refused, team->last_fault,
                        xstrdup("not tried, after too many faults in a row"));
            deliver(refused);
            continue;
        }
        struct worker *worker = idle_worker(pool, team);
        if (!worker)
            worker = start_worker(pool, team);
        if (!worker)
            return;
        struct job *job = dequeue(team, team->first);
        if (job->prepare && !job->prepare(job)) {
            job_set_end(job, JOB_CANCELLED, NULL);
            deliver(job);
            continue;
        }
        job->worker_was_used = worker->used;
        worker->states |= job->leaves;
        connection_send(&worker->connection, job, &pool->timeouts);
    }
}

static void finish_job(struct pool *pool, size_t index)
{
    struct worker *worker = pool->workers[index];
    struct team *team = worker->team;
    struct job *job = worker->connection.job;
    worker->connection.job = NULL;
    if (job->heavy && !worker->used) {
        worker->used = true;
        worker->warm_kib = worker->connection.peak_kib;
    }
    if (job->end == JOB_DONE && worker->connection.compiler_started > 0) {
        team->workload.done_weight += job->weight;
        team->workload.done_seconds += clock_seconds() - worker->connection.compiler_started;
    }
    if (job->end == JOB_DONE) {
        team->strikes = 0;
    } else if (job->end != JOB_CANCELLED) {
        team->strikes += job->end == JOB_TIMED_OUT ? TIMEOUT_STRIKES : CRASH_STRIKES;
        team->last_fault = job->end;
    }
    if (job->end != JOB_DONE || (worker->used && !job->may_grow &&
                                 worker->connection.peak_kib > worker->warm_kib + GROWTH_LIMIT_KIB))
        remove_worker(pool, index);
    deliver(job);
}

void pool_cancel(struct pool *pool, struct job *job)
{
    job_set_end(job, JOB_CANCELLED, NULL);
    if (job->queued_in) {
        deliver(dequeue(job->queued_in, job));
        return;
    }
    for (size_t i = 0; i < pool->worker_count; i++) {
        if (pool->workers[i]->connection.job == job) {
            finish_job(pool, i);
            return;
        }
    }
}

static void tell_observer(struct pool *pool)
{
    const struct worker *slowest = NULL;
    for (size_t i = 0; i < pool->worker_count; i++) {
        const struct worker *worker = pool->workers[i];
        if (worker->connection.job &&
            (!slowest || worker->connection.call_started < slowest->connection.call_started))
            slowest = worker;
    }
    const double now = clock_seconds();
    if (!pool->observer || (slowest && now - pool->last_told < TICK_MS / 1000.0))
        return;
    pool->last_told = slowest ? now : 0;
    if (slowest)
        pool->observer(&(struct pool_wait){slowest->team->label, slowest->connection.job->call,
                                           now - slowest->connection.call_started});
    else
        pool->observer(NULL);
}

static void advance(struct pool *pool, size_t index)
{
    struct worker *worker = pool->workers[index];
    struct connection *connection = &worker->connection;
    const bool was_starting = is_starting(worker);
    const bool finished = connection_advance(connection, &pool->timeouts);
    if (was_starting && !is_starting(worker))
        worker->team->workload.start_up_seconds =
            connection->compiler_started - connection->job_started;
    if (finished)
        finish_job(pool, index);
}

bool pool_step(struct pool *pool, struct pool_limits limits)
{
    dispatch(pool, limits);
    tell_observer(pool);
    if (!count_workers(pool, NULL, true))
        return false;
    processes_await(TICK_MS);
    /* A job's on_done may end other workers. */
    for (size_t i = pool->worker_count; i-- > 0;)
        if (i < pool->worker_count && pool->workers[i]->connection.job)
            advance(pool, i);
    return true;
}

void pool_run(struct pool *pool, struct pool_limits limits)
{
    while (pool_step(pool, limits)) {
    }
}

void pool_ask(struct pool *pool, struct team *team, struct job *job)
{
    team_submit(team, job);
    pool_run(pool, ONE_JOB_PER_TEAM);
}

void pool_forgive(struct pool *pool)
{
    for (size_t i = 0; i < pool->team_count; i++)
        pool->teams[i]->strikes = 0;
}

void pool_dismiss(struct pool *pool, const struct team *team)
{
    for (size_t i = pool->worker_count; i-- > 0;)
        if (pool->workers[i]->team == team)
            remove_worker(pool, i);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    while (pool->worker_count)
        remove_worker(pool, 0);
    for (size_t i = 0; i < pool->team_count; i++) {
        struct team *team = pool->teams[i];
        free(team->label);
        list_free(&team->arguments);
        map_free(&team->environment);
        free(team);
    }
    free(pool->teams);
    free(pool->workers);
    free(pool);
}
