/* Runs a plan on the devices that built its program, and judges what comes back. */
#ifndef CLPROBE_RUN_EXECUTE_H
#define CLPROBE_RUN_EXECUTE_H

#include "run/plan/plan.h"

/* Adds a run per runner. `saves` has a text per --save, which gets its content if a device ran. */
void run_execute(struct run_plan *plan, struct text *saves);

#endif
