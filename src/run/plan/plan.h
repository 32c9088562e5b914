/* What `run` is asked for, resolved against a kernel's signature. */
#ifndef CLPROBE_RUN_PLAN_PLAN_H
#define CLPROBE_RUN_PLAN_PLAN_H

#include "run/plan/parameter.h"

/* The plan must have its options, batch, runners and limits. Free it also after a failure. */
bool run_plan_resolve(struct run_plan *plan, struct text *error);
/* The parameter that ARG or ARG=... names, or NULL. */
struct parameter *run_plan_find(const struct run_plan *plan, const char *option);
void run_plan_free(struct run_plan *plan);

#endif
