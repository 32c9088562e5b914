/* What --check has Oclgrind look for: invalid accesses, races and unset values. */
#ifndef CLPROBE_RUN_CHECK_CHECK_H
#define CLPROBE_RUN_CHECK_CHECK_H

#include "run/attempt.h"

/* Launches, waits and collects. With --check, the attempt has the reports of several launches. */
void launch_alone(struct attempt *attempt, const struct run_plan *plan,
                  const struct runner *runner);
/* Launches two work-groups on Oclgrind, with little patience for a flood. */
void check_glance(struct attempt *attempt, const struct run_plan *plan,
                  const struct runner *runner);
/* Replaces the runner's workers with ones in that mode of device/oclgrind.h. */
void check_switch_mode(const struct run_plan *plan, const struct runner *runner, unsigned mode);
/* With --check, adds the variables that are read before they are set to the attempt's log. */
void find_unset_values(struct attempt *attempt, const struct run_plan *plan);
/* Holds an attempt against what a simulator has reported, if any, and against --expect. */
void judge_attempt(struct attempt *attempt, const struct run_plan *plan);

#endif
