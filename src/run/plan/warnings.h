/* What a run goes on with, though it is probably not what the user meant. */
#ifndef CLPROBE_RUN_WARNINGS_H
#define CLPROBE_RUN_WARNINGS_H

#include "run/plan/plan_data.h"

/* The sentences for a run's `warnings`. */
js *run_warnings(const struct run_plan *plan);

#endif
