/*
 * Takes requests, and hands back their results as they finish. It knows nothing of the terminal or
 * the command line.
 */
#ifndef CLPROBE_COMPILE_SESSION_H
#define CLPROBE_COMPILE_SESSION_H

#include "compile/request.h"
#include "compile/result.h"

struct session;

/* Names one build of a session. They count up from 0. */
typedef size_t build_id;

/* `jobs` is how many builds may be under way at once; 0 leaves that to the session. */
struct session *session_open(struct pool *pool, size_t jobs) NEVER_NULL;
/* Each compiler takes its builds in order. All three must last until the build has ended. */
build_id session_submit(struct session *session, const struct request *request,
                        const struct compiler *compiler, const struct build_wants *wants);
/* Whether some build has yet to be handed back. */
bool session_is_busy(const struct session *session);
/* Waits briefly. The result of a finished build, which is the caller's to free, or else NULL. */
struct result *session_next(struct session *session, build_id *id);
/* Cancels what is left. The workers stay in the pool, warm for another session. */
void session_close(struct session *session);

#endif
