/* The local sizes that --sweep tries, and which launch stands for them all. */
#include "run/check/check.h"

#include "model/device.h"

#include <math.h>

/* The local sizes to try. */
struct sweep_sizes {
    struct range *items;
    size_t count;
};

/* Counts through the powers of two on each axis, the first axis fastest. False after the last. */
static bool advance(struct range *local, const struct range *global, uint64_t most)
{
    for (size_t axis = 0; axis < local->axes; axis++) {
        if (local->sizes[axis] <= global->sizes[axis] / 2 && local->sizes[axis] <= most / 2) {
            local->sizes[axis] *= 2;
            return true;
        }
        local->sizes[axis] = 1;
    }
    return false;
}

static struct sweep_sizes candidates(const struct run_plan *plan, const struct runner *runner)
{
    struct sweep_sizes sizes = {0};
    const struct list *given = &plan->options->sweep_sizes;
    for (size_t i = 0; i < given->count; i++)
        parse_range(given->items[i], false, APPEND(sizes.items, sizes.count));
    const struct range required = runner_local_size(plan, runner);
    if (!sizes.count && required.axes)
        *APPEND(sizes.items, sizes.count) = required;
    if (sizes.count)
        return sizes;
    struct range local = {{1, 1, 1}, plan->global.axes};
    do
        *APPEND(sizes.items, sizes.count) = local;
    while (advance(&local, &plan->global, device_group_limit(runner->device->entry)));
    return sizes;
}

/* Gives at least one. A given size that cannot be launched is the only one, so that it is refused
 * before any time is spent. */
static struct sweep_sizes sweep_sizes(const struct run_plan *plan, const struct runner *runner)
{
    struct sweep_sizes sizes = candidates(plan, runner);
    size_t kept = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        AUTO(text_free) struct text reason = {0};
        if (check_launch(plan, runner, &sizes.items[i], &reason)) {
            sizes.items[kept++] = sizes.items[i];
        } else if (plan->options->sweep_sizes.count) {
            sizes.items[0] = sizes.items[i];
            kept = 0;
            break;
        }
    }
    sizes.count = size_max(1, kept);
    return sizes;
}

/* Whether the driver turned down a size that clprobe chose, which is no fault of the kernel. */
static bool is_skipped(const struct run_plan *plan, const struct run *run)
{
    return !plan->options->sweep_sizes.count &&
           equal(run->verdict.call, "clEnqueueNDRangeKernel") &&
           (equal(run->error, "CL_INVALID_WORK_GROUP_SIZE") ||
            equal(run->error, "CL_OUT_OF_RESOURCES"));
}

static double seconds_of(const struct run *run)
{
    return run->kernel_seconds > 0 ? run->kernel_seconds : INFINITY;
}

/* The first failure stands for the sweep, or else the fastest launch. */
static bool is_preferred(const struct run_plan *plan, const struct run *run, const struct run *kept)
{
    if (is_skipped(plan, run) || is_skipped(plan, kept))
        return !is_skipped(plan, run);
    if (!run_is_ok(kept))
        return outcome_is_fault(run->verdict.outcome);
    return !run_is_ok(run) || seconds_of(run) < seconds_of(kept);
}

/* The first output without an expectation in which two good runs differ, or NULL. */
static const char *find_drift(const struct attempt *a, const struct attempt *b,
                              const struct run_plan *plan)
{
    if (!run_is_ok(&a->launch.run) || !run_is_ok(&b->launch.run))
        return NULL;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct value *other = plan->parameters[i].expectation ? NULL : attempt_output(b, i);
        AUTO(mismatch_free)
        struct mismatch mismatch = attempt_mismatch(a, plan, i, other, plan->options->tolerance);
        if (mismatch.count)
            return plan->parameters[i].label;
    }
    return NULL;
}

/* The worker keeps the program, so it is built once. */
void sweep_local_sizes(struct attempt *kept, const struct run_plan *plan,
                       const struct runner *runner)
{
    const struct sweep_sizes sizes = sweep_sizes(plan, runner);
    struct sweep_row *rows = NULL;
    size_t row_count = 0;
    const char *drifting = NULL;
    for (size_t i = 0; i < sizes.count && !outcome_is_fault(kept->launch.run.verdict.outcome);
         i++) {
        struct run_plan sized = *plan;
        sized.local = sizes.items[i];
        struct attempt attempt;
        const struct run *run = &attempt.launch.run;
        launch_alone(&attempt, &sized, runner);
        find_unset_values(&attempt, &sized);
        judge_attempt(&attempt, plan);
        if (i && !drifting)
            drifting = find_drift(&attempt, kept, plan);
        *APPEND(rows, row_count) =
            (struct sweep_row){run->local, run->kernel_seconds, run->min_kernel_seconds,
                               is_skipped(plan, run) ? OUTCOME_SKIPPED : run->verdict.outcome};
        const bool preferred = !i || is_preferred(plan, run, &kept->launch.run);
        attempt_free(preferred ? kept : &attempt);
        if (preferred)
            *kept = attempt;
    }
    kept->launch.run.sweep = rows;
    kept->launch.run.sweep_count = row_count;
    if (drifting)
        run_warn(&kept->launch.run,
                 "%s is not the same for all local sizes, so the fastest may be wrong; --expect "
                 "tells which are right",
                 drifting);
    free(sizes.items);
}
