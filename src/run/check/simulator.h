/* Turns what a simulator has reported during a launch into the run's diagnostics and status. */
#ifndef CLPROBE_RUN_CHECK_SIMULATOR_H
#define CLPROBE_RUN_CHECK_SIMULATOR_H

#include "run/attempt.h"

/* The name that Oclgrind has for the text that it is given. */
#define SUBMITTED_TEXT "input.cl"

/* It does nothing on a driver that reports no errors. */
void simulator_judge(struct attempt *attempt, const struct run_plan *plan);

#endif
