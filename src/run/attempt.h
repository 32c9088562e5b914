/* One launch of a plan on one device, and the values that come back. */
#ifndef CLPROBE_RUN_TRIAL_H
#define CLPROBE_RUN_TRIAL_H

#include "run/launch.h"
#include "run/plan/plan_data.h"

/* It must stay in place while its launch is under way. */
struct attempt {
    struct launch launch;
    const struct runner *runner;
    size_t parameter_count;
    /* By parameter: the bytes as they arrive, then the values. */
    struct text *received;
    struct value *outputs;
    /* A simulator has not checked all of it. */
    bool is_partial;
};

/* How a launch that only serves a check departs from the plan. All may be NULL. */
struct experiment {
    /* Another program than the runner's. It is shared. */
    const struct launchable *program;
    /* By parameter: another value, where that has bytes. */
    const struct value *values;
    /* Whether to read back all that the kernel may write. */
    bool reads_all;
    /* The seconds after which it is cancelled, or 0. */
    double time_limit;
};

/* Submits the launch that the user has asked for. Run the pool, and then collect it. */
void attempt_start(struct attempt *attempt, const struct run_plan *plan,
                   const struct runner *runner);
void attempt_collect(struct attempt *attempt, const struct run_plan *plan);
/* Launches once, waits and collects. Returns whether the kernel ran to its end. */
bool attempt_run_experiment(struct attempt *attempt, const struct run_plan *plan,
                            const struct runner *runner, struct experiment experiment);
/* NULL if it has not been read back. */
const struct value *attempt_output(const struct attempt *attempt, size_t parameter);
/* The report's mismatch between an output and another value, or NULL. That may be NULL too. */
js *attempt_difference(const struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                       const struct value *wanted, struct tolerance tolerance);
/* Fails the run if they differ. `against` is the device that the value is from, or NULL. */
void attempt_compare(struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                     const struct value *wanted, const char *against);
void attempt_free(struct attempt *attempt);

#endif
