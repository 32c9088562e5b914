#include "compile/session.h"

#include "compile/build_job.h"
#include "os/system.h"

/* What a warm compiler can take on a large file. */
#define MEMORY_PER_BUILD (768 * MIB)

/* One build that has not been handed back. Its job's context leads here, to the first member. */
struct slot {
    struct build_job build;
    struct session *session;
    build_id id;
    bool answered;
};

struct session {
    struct pool *pool;
    size_t jobs;
    size_t cores;
    size_t memory_allows;
    /* By id; NULL once the build has ended. */
    struct slot **slots;
    size_t slot_count;
    size_t open_count;
    /* The builds that the pool is done with, in that order, and how many have been looked at. */
    build_id *answered;
    size_t answered_count;
    size_t answered_taken;
    bool has_several_requests;
    const struct request *first_request;
};

struct session *session_open(struct pool *pool, size_t jobs)
{
    struct session *session = xcalloc(1, sizeof *session);
    *session = (struct session){.pool = pool,
                                .jobs = jobs,
                                .cores = usable_cores(),
                                .memory_allows = (size_t)(usable_memory() / MEMORY_PER_BUILD)};
    return session;
}

static void note_answer(struct job *job)
{
    struct slot *slot = job->context;
    slot->answered = true;
    *APPEND(slot->session->answered, slot->session->answered_count) = slot->id;
}

build_id session_submit(struct session *session, const struct request *request,
                        const struct compiler *compiler, const struct build_wants *wants)
{
    struct slot *slot = xcalloc(1, sizeof *slot);
    *slot = (struct slot){.session = session, .id = session->slot_count};
    build_job_init(&slot->build, request, compiler, wants);
    slot->build.job.on_done = note_answer;
    *APPEND(session->slots, session->slot_count) = slot;
    session->open_count++;
    if (!session->first_request)
        session->first_request = request;
    session->has_several_requests |= request != session->first_request;
    team_submit(compiler->team, &slot->build.job);
    return slot->id;
}

bool session_is_busy(const struct session *session)
{
    return session->open_count > 0;
}

static struct pool_limits limits_of(const struct session *session)
{
    if (session->jobs)
        return (struct pool_limits){session->jobs, session->jobs};
    /* One program starts on all its compilers at once, however few cores there are. */
    const size_t wanted = session->has_several_requests
                              ? session->cores
                              : size_max(session->cores, session->slot_count);
    const size_t jobs = size_max(1, size_min(wanted, session->memory_allows));
    return (struct pool_limits){jobs, jobs, .thrifty = session->has_several_requests};
}

static void end_build(struct session *session, struct slot *slot)
{
    session->slots[slot->id] = NULL;
    session->open_count--;
    build_job_free(&slot->build);
    free(slot);
}

struct result *session_next(struct session *session, build_id *id)
{
    if (session->answered_taken == session->answered_count)
        pool_step(session->pool, limits_of(session));
    while (session->answered_taken < session->answered_count) {
        *id = session->answered[session->answered_taken++];
        struct slot *slot = session->slots[*id];
        struct result *result = build_job_result(&slot->build);
        if (result) {
            end_build(session, slot);
            return result;
        }
        slot->answered = false;
        team_submit_first(slot->build.compiler->team, &slot->build.job);
    }
    return NULL;
}

void session_close(struct session *session)
{
    for (build_id id = 0; id < session->slot_count; id++) {
        struct slot *slot = session->slots[id];
        if (slot && !slot->answered)
            pool_cancel(session->pool, &slot->build.job);
        if (slot)
            end_build(session, slot);
    }
    free(session->slots);
    free(session->answered);
    free(session);
}
