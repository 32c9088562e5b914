/* Runs the launches of a recording again, each alone and from its recorded inputs. */
#ifndef CLPROBE_REPLAY_REPLAY_H
#define CLPROBE_REPLAY_REPLAY_H

#include "replay/judge.h"
#include "replay/options.h"

/* A replay under way. Its user sets the members down to `is_verbose`, and lends it those. */
struct replay {
    const char *directory;
    const struct replay_options *options;
    const struct run_options *run_options;
    struct probe *probe;
    /* The programs of the chosen launches. */
    struct batch *batch;
    /* The bytes that the machine can hold. */
    uint64_t memory;
    /* What is printed is kept for every launch, and not only for those that fail. */
    bool is_verbose;

    struct recording recording;
    /* The numbers of the chosen launches. */
    uint64_t *chosen;
    size_t chosen_count;
    /* From the name of each of their programs to its place in the batch. */
    struct map programs;
    /* From a program, a device and a kernel to their bench. */
    struct map benches;
    /* A simulator's reports so far, each with the number of the launch that had it first. */
    struct map reports;
};

/* Reads the recording, and chooses the launches. Close the replay also after a failure. */
bool replay_open(struct replay *replay, struct text *error);
/* Leaves the batch, which has the recipes of the trace's manifest, with requests for those wanted.
 */
bool replay_choose_programs(struct replay *replay, struct text *error);
/* Adds a launch on each of the batch's devices to the report, and exports it if that is asked. */
bool replay_launch(struct replay *replay, uint64_t number, struct text *error);
void replay_close(struct replay *replay);

#endif
