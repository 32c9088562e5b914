#include "run/sweep.h"

#include "model/device.h"
#include "run/plan/runners.h"

#include <math.h>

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

struct sweep_sizes sweep_sizes(const struct run_plan *plan, const struct runner *runner)
{
    struct sweep_sizes sizes = candidates(plan, runner);
    size_t kept = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        struct text reason = {0};
        const bool legal = check_launch(plan, runner, &sizes.items[i], &reason);
        text_free(&reason);
        if (legal) {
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

bool sweep_skips(const struct run_plan *plan, const js *run)
{
    return !plan->options->sweep_sizes.count && js_is(run, "call", "clEnqueueNDRangeKernel") &&
           has_word("CL_INVALID_WORK_GROUP_SIZE CL_OUT_OF_RESOURCES",
                    js_text_or(run, "error", "?"));
}

js *sweep_row(const struct run_plan *plan, const js *run)
{
    static const char *const keys[] = {"local", "kernel_seconds", "min_kernel_seconds", "status"};
    js *row = js_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        js_set(row, keys[i], js_share(js_get(run, keys[i])));
    if (sweep_skips(plan, run))
        js_set_text(row, "status", "skipped");
    return row;
}

bool sweep_prefers(const struct run_plan *plan, const js *run, const js *kept)
{
    if (!kept)
        return true;
    if (sweep_skips(plan, run) || sweep_skips(plan, kept))
        return !sweep_skips(plan, run);
    if (!js_is(kept, "status", "ok"))
        return is_fault(run);
    return !js_is(run, "status", "ok") || js_real_or(run, "kernel_seconds", INFINITY) <
                                              js_real_or(kept, "kernel_seconds", INFINITY);
}
