/* Launches a plan until no failure is left that clprobe's own guesses may have caused. */
#ifndef CLPROBE_RUN_ATTEMPTS_H
#define CLPROBE_RUN_ATTEMPTS_H

#include "run/attempt.h"

/* Leaves an attempt for each runner, judged by itself, and the plan as they were launched. */
void attempts_run(struct run_plan *plan, struct attempt *attempts);

#endif
