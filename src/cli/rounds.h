/*
 * What build, kernels and run share. A round reads the user's files, builds them, and puts the
 * builds in the report. There is one round, or with --watch one per save.
 */
#ifndef CLPROBE_CLI_ROUNDS_H
#define CLPROBE_CLI_ROUNDS_H

#include "cli/invocation.h"
#include "cli/options.h"
#include "compile/batch.h"
#include "os/watcher.h"

/* The state of one building command. */
struct rounds {
    struct invocation invocation;
    struct build_wants wants;
    struct targets targets;
    struct compilers compilers;
    /* The requests and results of the round in hand. */
    struct batch batch;
    size_t count;

    /* For --watch, with the status as it was before any build; else NULL. */
    struct watcher *watcher;
    enum exit_status fresh_status;
    /* The invocation's status is that of the round in hand; this is the worst before it. */
    enum exit_status earlier_status;
    bool was_failing;
    /* Why the command gave up on this round, if the report does not say; or NULL. */
    char *complaint;
};

/*
 * Reads the files and chooses the compilers. Without -d, `one_device` takes only the default one.
 * False, after a message, if there can be no round; close them all the same.
 */
bool rounds_open(struct rounds *rounds, const struct options *options, struct build_wants wants,
                 bool one_device);
/* Does the next round, and writes the files asked for. False if there is none. */
bool rounds_next(struct rounds *rounds);
/* Says why the command cannot go on with this round, which counts as wrong usage. */
void rounds_complain(struct rounds *rounds, const char *reason);
enum exit_status rounds_close(struct rounds *rounds);

/* The rest are the steps of a round that have files of their own. */

/* Complains and fails if there is no compiler, or if the compilers cannot give the outputs. */
bool choose_compilers(struct rounds *rounds, bool one_device);
/* Warns of each name of --options-on that means none of the compilers. */
void warn_of_unused_options(const struct recipes *recipes, const struct compilers *compilers);
/* If a layer turns out to break builds of the batch, replaces them with builds without layers. */
void rebuild_past_layers(struct rounds *rounds);

/* Puts the kernels of the programs that no compiler could build in the report. */
void scan_unbuilt(struct report *report, const struct batch *batch);

/* Watches all that the batch depends on. False if some of it has changed unseen meanwhile. */
bool watch_batch(struct watcher *watcher, const struct batch *batch);
/* Returns after the next save, once the editor has finished with it. */
void await_save(struct watcher *watcher);
/* Whether a file that is missing comes back at once, as it does while it is being replaced. */
bool await_reappearance(struct watcher *watcher);

#endif
