/* The local sizes that --sweep tries, and what is kept of each launch. */
#ifndef CLPROBE_RUN_SWEEP_H
#define CLPROBE_RUN_SWEEP_H

#include "run/plan/limits.h"

/* Timed runs of each size, unless --repeat is given. */
enum { SWEEP_REPEATS = 5 };

struct sweep_sizes {
    struct range *items;
    size_t count;
};

/*
 * At least one, which the caller frees. If a size cannot be launched, it is the only one, so that
 * it is refused before any time is spent.
 */
struct sweep_sizes sweep_sizes(const struct run_plan *plan, const struct runner *runner);
/* Whether the driver turned down a size that clprobe chose, which is no fault of the kernel. */
bool sweep_skips(const struct run_plan *plan, const js *run);
/* An item of the report's `sweep`. */
js *sweep_row(const struct run_plan *plan, const js *run) NEVER_NULL;
/* Whether the run stands for the sweep rather than the one kept: the first failure, or the fastest.
 */
bool sweep_prefers(const struct run_plan *plan, const js *run, const js *kept);

#endif
