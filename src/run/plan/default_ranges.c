/* The global and local sizes that the user left unsaid. */
#include "run/plan/steps.h"

#include "source/scan/scan.h"

enum { LINE_ITEMS = 1024, GRID_SIDE = 16 };

bool is_guided(const struct run_options *options)
{
    return options->global.axes || options->arguments.count || options->expectations.count;
}

size_t stated_elements(const struct parameter *parameter)
{
    if (parameter->role != ROLE_BUFFER)
        return 0;
    return elements_of(parameter, parameter->has_value ? &parameter->value : &parameter->expected);
}

static struct range suggested_range(const struct run_plan *plan, size_t group_axes,
                                    struct axis_use use)
{
    size_t axes = size_max(1, size_max(group_axes, plan->options->offset.axes));
    size_t stated = 0;
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (parameter->role == ROLE_IMAGE && parameter->has_value)
            return parameter->value.extent;
        if (!plan->options->local.axes && !plan->options->offset.axes)
            axes = size_max(axes, parameter->role == ROLE_IMAGE ? image_axes(parameter)
                                  : meaning_of(parameter, parameter->declared_type.width > 1) ==
                                          MEANS_HEIGHT
                                      ? 2
                                      : 1);
        /* The shortest buffer is the safest guide, unless it holds a single result. */
        const size_t elements = stated_elements(parameter);
        if (elements && (stated <= 1 || (elements > 1 && elements < stated)))
            stated = elements;
    }
    if (axes == 1 && use.second && !stated && !group_axes && !plan->options->offset.axes)
        axes = 2;
    if (axes == 1)
        return (struct range){{stated ? stated : LINE_ITEMS}, 1};
    return (struct range){{GRID_SIDE, GRID_SIDE, GRID_SIDE}, axes};
}

static size_t common_multiple(size_t a, size_t b)
{
    size_t multiple = a;
    while (multiple % b)
        multiple += a;
    return multiple;
}

/* Each device may require a size of its own, and the global size must suit all. */
static struct range common_group(const struct run_plan *plan)
{
    struct range common = {{1, 1, 1}};
    EACH (runner, plan->runners, plan->runner_count) {
        const struct kernel *kernel = runner->kernel;
        for (size_t i = 0; kernel && kernel->required_group[0] && i < 3; i++) {
            common.sizes[i] =
                common_multiple(common.sizes[i], size_max(1, kernel->required_group[i]));
            common.axes = common.sizes[i] > 1 || !i ? size_max(common.axes, i + 1) : common.axes;
        }
    }
    return common;
}

static bool all_require(const struct run_plan *plan, const struct range *group)
{
    EACH (runner, plan->runners, plan->runner_count)
        if (runner->kernel &&
            memcmp(runner->kernel->required_group, group->sizes, sizeof group->sizes) != 0)
            return false;
    return true;
}

/* Oclgrind's own choice is one work-item, in which no barrier can be missed. */
struct range group_for_check(const struct run_plan *plan)
{
    static const size_t sides[] = {0, 64, 8, 4};
    const size_t most = runners_least(plan, "CL_DEVICE_MAX_WORK_GROUP_SIZE", SIZE_MAX);
    struct range group = {{1, 1, 1}, plan->global.axes};
    for (size_t i = 0; i < group.axes; i++) {
        size_t size = size_max(1, size_min(sides[group.axes], most / range_items(&group)));
        while (plan->global.sizes[i] % size)
            size--;
        group.sizes[i] = size;
    }
    return group;
}

bool other_group(const struct run_plan *plan, const struct range *first, size_t index,
                 struct range *group)
{
    static const size_t sides[] = {256, 128, 32, 16, 8, 4, 2};
    *group = (struct range){{1, 1, 1}, first->axes};
    /* A line along each axis comes first, and then squares or cubes. */
    if (index < first->axes) {
        group->sizes[index] = first->sizes[index];
    } else if (index - first->axes < COUNT_OF(sides)) {
        for (size_t i = 0; i < group->axes; i++)
            group->sizes[i] = sides[index - first->axes];
    } else {
        return false;
    }
    const size_t items = range_items(group);
    bool fits = items > 1 && items != range_items(first);
    for (size_t i = 0; i < group->axes; i++)
        fits &= plan->global.sizes[i] % group->sizes[i] == 0;
    AUTO(text_free) struct text reason = {0};
    EACH (runner, plan->runners, plan->runner_count)
        fits &= !runner->kernel || check_launch(plan, runner, group, &reason);
    group->axes = fits ? group->axes : 0;
    return true;
}

static void round_to_groups(struct range *global, const struct range *group)
{
    for (size_t i = 0; i < size_min(global->axes, group->axes); i++)
        global->sizes[i] = size_max(1, global->sizes[i] / group->sizes[i]) * group->sizes[i];
}

void choose_ranges(struct run_plan *plan)
{
    struct range group = plan->local.axes ? plan->local : common_group(plan);
    if (!plan->global.axes) {
        const struct axis_use use = find_axis_use(plan->program, plan->kernel->name);
        plan->global = suggested_range(plan, group.axes, use);
        round_to_groups(&plan->global, &group);
        /* Several rows of work-items would all do the same work, and race for it. */
        if (plan->global.axes > 1 && group.axes <= 1 && plan->options->offset.axes <= 1 &&
            use.only_first) {
            plan->picture = plan->global;
            plan->global.axes = 1;
        }
    }
    if (!plan->local.axes && group.axes && all_require(plan, &group)) {
        group.axes = size_max(group.axes, plan->global.axes);
        plan->local = group;
    }
    plan->guesses_local = plan->options->check && !plan->options->sweep && !group.axes;
    if (plan->guesses_local)
        plan->local = group_for_check(plan);
}

bool shrink_global(struct run_plan *plan)
{
    const struct range group = plan->options->local.axes ? plan->local : common_group(plan);
    const size_t items = range_items(&plan->global);
    if (is_guided(plan->options))
        return false;
    for (size_t i = 0; i < plan->global.axes; i++)
        plan->global.sizes[i] = size_max(1, plan->global.sizes[i] / 2);
    round_to_groups(&plan->global, &group);
    if (plan->guesses_local)
        plan->local = group_for_check(plan);
    return range_items(&plan->global) < items;
}
