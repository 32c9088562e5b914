/* One kernel on one device, made into a plan for `run` by each of its recorded launches in turn. */
#ifndef CLPROBE_REPLAY_BENCH_H
#define CLPROBE_REPLAY_BENCH_H

#include "replay/output.h"
#include "replay/recording.h"
#include "run/attempt.h"

/* It must stay in place once it is open. */
struct bench {
    struct run_options options;
    struct run_plan plan;
    /* What the signature says of each parameter, which a launch may overrule. */
    struct parameter *declared;
    bool knows_types;
    /* The number of a launch that has outlasted the timeout, or 0. */
    uint64_t timed_out;
    /* The set of the shapes that have been searched for overruns, and have had none. */
    struct map sound_shapes;

    /* These two are of the launch in hand. */
    const struct loaded_launch *loaded;
    struct launch_output *outputs;
    size_t output_count;
};

void bench_open(struct bench *bench, struct probe *probe, const struct runner *runner,
                const struct program *program, const struct run_options *options);
/* Fails if the launch does not suit the kernel's parameters. Unload it also then. */
bool bench_load(struct bench *bench, const struct loaded_launch *loaded, struct text *reason);
void bench_unload(struct bench *bench);
/* Asks the compiler about typedefs and structures, once. That costs a build, so it is put off. */
void bench_learn_types(struct bench *bench);
/* Whether the compiler could tell more about the parameter's type. */
bool bench_lacks_type(const struct bench *bench, const struct parameter *parameter);
/* What an attempt has left in the output, or NULL. */
const char *replayed_bytes(const struct attempt *attempt, const struct launch_output *output);
void bench_close(struct bench *bench);

/* Whether finite inputs gave a NaN or an infinity. If so, it describes the first. */
bool find_new_nan(struct bench *bench, const struct attempt *attempt, struct text *description);

#endif
