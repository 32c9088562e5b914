/* The devices that a kernel runs on, and the signature that they must share. */
#ifndef CLPROBE_RUN_RUNNERS_H
#define CLPROBE_RUN_RUNNERS_H

#include "run/plan/plan_data.h"

/* Gives the plan a runner for each good build of its batch. */
void runners_gather(struct run_plan *plan);
/* Finds the kernel that the options name, or the only one. Fails if devices differ on it. */
bool runners_choose_kernel(struct run_plan *plan, struct text *error);
/* The smallest value that the devices have for a property, or the bound if that is smaller. */
size_t runners_least(const struct run_plan *plan, const char *name, size_t bound);
/* The plan's local size, or else the one that the runner's kernel requires. */
struct range runner_local_size(const struct run_plan *plan, const struct runner *runner);

#endif
