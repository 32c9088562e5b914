/* Runs a plan on its devices, in as many attempts as it takes, and judges what comes back. */
#ifndef CLPROBE_RUN_ATTEMPT_H
#define CLPROBE_RUN_ATTEMPT_H

#include "run/launch.h"
#include "run/plan/plan.h"

/* One launch of the plan on one device. It must stay in place while the launch is under way. */
struct attempt {
    struct launch launch;
    const struct runner *runner;
    /* By parameter. */
    struct value *outputs;
    size_t output_count;
    /* A simulator has not checked all of the launch. */
    bool is_partial;
};

/* How a launch that only serves a check departs from the plan. Each member may be 0. */
struct experiment {
    /* Another program than the runner's. */
    const struct launchable *program;
    /* By parameter: another value, where that has bytes. */
    const struct value *values;
    /* Whether to read back all that the kernel may write. */
    bool reads_all;
    /* The seconds after which the launch is cancelled. */
    double time_limit;
    /* As in struct launch_order. */
    unsigned litter;
};

/* Runs the plan, and adds a run per runner to the report. `saves` has a text per --save, which gets
 * its content if a device ran. */
void run_execute(struct run_plan *plan, struct text *saves);

/* Submits the launch that the user has asked for. Run the pool, and then collect the attempt. */
void attempt_start(struct attempt *attempt, const struct run_plan *plan,
                   const struct runner *runner);
void attempt_collect(struct attempt *attempt, const struct run_plan *plan);
/* Launches once, waits and collects. Returns whether the kernel ran to its end. */
bool attempt_run_experiment(struct attempt *attempt, const struct run_plan *plan,
                            const struct runner *runner, struct experiment experiment);
/* NULL if the parameter has not been read back. */
const struct value *attempt_output(const struct attempt *attempt, size_t parameter);
/* As compare_values, for an output. Without the output or the wanted value, the count is 0. */
struct mismatch attempt_mismatch(const struct attempt *attempt, const struct run_plan *plan,
                                 size_t parameter, const struct value *wanted,
                                 struct tolerance tolerance);
/* Fails the run if the two differ. `against` is the device that the value is from, or NULL. */
void attempt_compare(struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                     const struct value *wanted, const char *against);
void attempt_free(struct attempt *attempt);

/* Launches until no failure is left that clprobe's own guesses may have caused. It leaves an
 * attempt for each runner, judged by itself, and the plan as they were launched. */
void retry_until_settled(struct run_plan *plan, struct attempt *attempts);

/* Tries each local size, and keeps the first attempt that fails, or else the fastest. */
void sweep_local_sizes(struct attempt *kept, const struct run_plan *plan,
                       const struct runner *runner);

/* There is an attempt for each runner. True if the plan has changed, and needs another launch. */
bool enlarge_guesses(struct run_plan *plan, const struct attempt *attempts);
/* Goes back to the first guesses, when a crash has proved to have another cause. */
void restore_guesses(struct run_plan *plan);
/* Tells the run what has grown, and which guesses may be behind its failure. */
void explain_guesses(const struct run_plan *plan, struct attempt *attempt);
/* Finds the elements of outputs that the kernel never wrote, by launching with other contents. */
void find_unwritten(struct attempt *attempt, const struct run_plan *plan);

#endif
