/* The requests that one look at the files gave, and the result of each on each compiler. */
#ifndef CLPROBE_COMPILE_BATCH_H
#define CLPROBE_COMPILE_BATCH_H

#include "compile/session.h"

/* A position in a batch stands for one request on one compiler. */
struct batch {
    struct snapshot *snapshot;
    struct recipes recipes;
    /* One per recipe. */
    struct request *requests;
    /* Why nothing of it can be built, or NULL. */
    char *refusal;
    /* An edit can cure the refusal, so --watch goes on. */
    bool may_be_mended;
    /* From each manifest, and each file that `run` reads values from, to its stamp. */
    struct map data_files;
    /* What --stdin-filename has read, or NULL. */
    struct text *unsaved;

    const struct compilers *compilers;
    /* By request, then by compiler; NULL while it is yet to be built, and for a refused request. */
    struct result **results;
};

/* The builds of a batch that are under way. */
struct batch_run {
    struct batch *batch;
    struct session *session;
    /* By build id: its position in the batch's results. */
    size_t *positions;
    /* By position: the next one that gets the same result, or itself at the end of that chain. */
    size_t *twins;
    size_t total;
    size_t done;
    double total_weight;
    double done_weight;
    double started;
};

/* Reads the files of the batch's recipes into its snapshot. */
void batch_make_requests(struct batch *batch);
/* Settles which builds are skipped. It must come before anything that concerns results. */
void batch_set_compilers(struct batch *batch, const struct compilers *compilers);
/* How many positions there are. */
size_t batch_size(const struct batch *batch);
const struct compiler *batch_compiler_at(const struct batch *batch, size_t position);
struct result *batch_result(const struct batch *batch, size_t request, size_t compiler);
/* That result as a build of its own program, which --expect-kernel has judged. */
struct build batch_build(const struct batch *batch, size_t request, size_t compiler);
/* Whether two batches ask for the same builds, and have the same data. */
bool batch_equals(const struct batch *a, const struct batch *b);
/* Shares the results of the requests that have not changed since the earlier batch. */
void batch_inherit(struct batch *batch, const struct batch *earlier);
/* Whether a header that only a compiler knew of has changed since. */
bool batch_has_stale_result(const struct batch *batch);
/* Adds the paths of such headers to a set; if asked, also those that were missed. */
void batch_list_observed(const struct batch *batch, bool missed_too, struct map *paths);
bool batch_is_built(const struct batch *batch);
bool batch_has_refusal(const struct batch *batch);
void batch_free(struct batch *batch);

/* Submits what has no result yet, the longest first, and identical programs once. */
void batch_run_start(struct batch_run *run, struct batch *batch, struct pool *pool, size_t jobs,
                     const struct build_wants *wants);
/* Waits briefly, and stores any result. False once there is nothing left to wait for. */
bool batch_run_step(struct batch_run *run);
double batch_run_seconds_left(const struct batch_run *run);
/* Cancels what is left. */
void batch_run_end(struct batch_run *run);

#endif
