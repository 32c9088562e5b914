/* The launches with which --check has Oclgrind look for invalid accesses and races. */
#ifndef CLPROBE_RUN_CHECK_CHECK_H
#define CLPROBE_RUN_CHECK_CHECK_H

#include "run/attempt.h"

/* Leaves one collected attempt, with the reports of all its launches. */
void check_launch_on_simulator(struct attempt *attempt, const struct run_plan *plan,
                               const struct runner *runner);
/* The same for two work-groups, and with little patience for a flood. */
void check_glance(struct attempt *attempt, const struct run_plan *plan,
                  const struct runner *runner);
/* Replaces the runner's workers with ones in that mode of device/oclgrind.h. */
void check_switch_mode(const struct run_plan *plan, const struct runner *runner, unsigned mode);

#endif
