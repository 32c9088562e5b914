/* What --save will write, settled before the kernel runs. */
#ifndef CLPROBE_RUN_SAVES_H
#define CLPROBE_RUN_SAVES_H

#include "run/plan/plan_data.h"

/* Checks the files' names, and marks the results that are complex. The plan must be resolved. */
bool prepare_saves(const struct run_plan *plan, struct text *error);
/* Whether --save ARG=FILE writes an .npy array: if FILE is named so, or is an array of some -a. */
bool saves_array(const struct run_plan *plan, const char *option);

#endif
