#include "run/defaults.h"

#include "report/report.h"
#include "run/parameter.h"
#include "run/types.h"

#include <ctype.h>

enum {
    LINE_ITEMS = 1024,
    GRID_SIDE = 16,
    /* Far more than the work-items, since kernels index tables and take several values each. */
    ROOMY_ELEMENTS = 65536,
    /* Half of the least local memory, and all of the least constant memory, of OpenCL 1.2. */
    LOCAL_BYTES = 16384,
    CONSTANT_BYTES = 65536,
    OPAQUE_ELEMENT_BYTES = 64,
};

enum meaning { MEANS_OTHER, MEANS_WIDTH, MEANS_HEIGHT, MEANS_DEPTH, MEANS_COUNT, MEANS_ORIGIN };

/* What an integer parameter's name suggests. */
static enum meaning meaning_of(const struct parameter *parameter)
{
    static const struct {
        const char *words;
        const char *parts[3];
    } clues[] = {
        [MEANS_WIDTH] = {"w wd nx cols columns", {"width", "stride", "pitch"}},
        [MEANS_HEIGHT] = {"h ht ny rows", {"height"}},
        [MEANS_DEPTH] = {"nz", {"depth"}},
        [MEANS_COUNT] = {"n len num total", {"count", "length", "elements"}},
        [MEANS_ORIGIN] = {"x y z x0 y0 start first", {"offs", "origin"}},
    };
    const struct data_type type = parameter->declared_type;
    if (parameter->role != ROLE_VALUE || !type.scalar || parameter->is_enum ||
        type.scalar->number_class == FLOATING_POINT || type.scalar->size < 4)
        return MEANS_OTHER;
    char *name = xstrdup(parameter->label);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    /* The last word counts too, as in roi_x. */
    const char *last_word = strrchr(name, '_') ? strrchr(name, '_') + 1 : name;
    enum meaning meaning = MEANS_OTHER;
    for (size_t i = MEANS_WIDTH; i < COUNT_OF(clues); i++)
        for (size_t p = 0; p < COUNT_OF(clues[i].parts) && clues[i].parts[p]; p++)
            if (has_word(clues[i].words, last_word) || (i == MEANS_COUNT && equal(name, "size")) ||
                contains(name, clues[i].parts[p]))
                meaning = (enum meaning)i;
    free(name);
    return meaning;
}

static void state_range(struct run_plan *plan, const char *flag, const struct range *range)
{
    struct text sizes = {0};
    describe_range(&sizes, range);
    list_add(&plan->defaults, flag);
    list_add_owned(&plan->defaults, text_take(&sizes));
}

/* The elements that the user gave or expects for a buffer, or 0. */
static size_t stated_elements(const struct parameter *parameter)
{
    if (parameter->role != ROLE_BUFFER)
        return 0;
    return elements_of(parameter, parameter->has_value ? &parameter->value : &parameter->expected);
}

static struct range suggested_range(const struct run_plan *plan, size_t group_axes)
{
    size_t axes = size_max(1, size_max(group_axes, plan->options->offset.axes));
    size_t stated = 0;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const size_t *extent = parameter->value.extent;
        if (parameter->role == ROLE_IMAGE && parameter->has_value)
            return (struct range){{extent[0], extent[1], extent[2]}, image_axes(parameter)};
        if (!plan->options->local.axes && !plan->options->offset.axes)
            axes = size_max(axes, parameter->role == ROLE_IMAGE           ? image_axes(parameter)
                                  : meaning_of(parameter) == MEANS_HEIGHT ? 2
                                                                          : 1);
        /* The shortest is the safest, unless it is a single result. */
        if (stated_elements(parameter) && (stated <= 1 || (stated_elements(parameter) > 1 &&
                                                           stated_elements(parameter) < stated)))
            stated = stated_elements(parameter);
    }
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
    for (size_t r = 0; r < plan->runner_count; r++) {
        const struct kernel *kernel = plan->runners[r].kernel;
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
    for (size_t i = 0; i < plan->runner_count; i++)
        if (plan->runners[i].kernel &&
            memcmp(plan->runners[i].kernel->required_group, group->sizes, sizeof group->sizes) != 0)
            return false;
    return true;
}

static void choose_ranges(struct run_plan *plan)
{
    struct range group = plan->local.axes ? plan->local : common_group(plan);
    if (!plan->global.axes) {
        plan->global = suggested_range(plan, group.axes);
        for (size_t i = 0; i < group.axes; i++)
            plan->global.sizes[i] =
                size_max(1, plan->global.sizes[i] / group.sizes[i]) * group.sizes[i];
        state_range(plan, "--global", &plan->global);
    }
    if (!plan->local.axes && group.axes && all_require(plan, &group)) {
        group.axes = size_max(group.axes, plan->global.axes);
        plan->local = group;
        state_range(plan, "--local", &group);
    }
}

/* One past the highest global id on an axis. */
static size_t reach(const struct run_plan *plan, size_t axis)
{
    if (axis >= plan->global.axes)
        return 1;
    const size_t offset = axis < plan->options->offset.axes ? plan->options->offset.sizes[axis] : 0;
    return plan->global.sizes[axis] + size_min(offset, SIZE_MAX - plan->global.sizes[axis]);
}

static size_t work_items(const struct run_plan *plan)
{
    size_t items = 1;
    for (size_t axis = 0; axis < 3; axis++)
        items = items > SIZE_MAX / reach(plan, axis) ? SIZE_MAX : items * reach(plan, axis);
    return items;
}

static size_t default_elements(const struct run_plan *plan)
{
    const struct run_options *options = plan->options;
    const bool guided =
        options->global.axes || options->arguments.count || options->expectations.count;
    size_t elements = size_max(work_items(plan), guided ? 1 : ROOMY_ELEMENTS);
    for (size_t i = 0; i < plan->parameter_count; i++)
        elements = size_max(elements, stated_elements(&plan->parameters[i]));
    return elements;
}

/* Whether the buffer takes the type of its expectation, which is compared without padding. */
static bool takes_expected_type(const struct parameter *parameter)
{
    const struct data_type declared = parameter->declared_type;
    const struct data_type expected = parameter->expected.type;
    if (!parameter->expectation)
        return false;
    if (!declared.scalar || (declared.width == 3) != (expected.width == 3))
        return true;
    return parameter->learned_size &&
           (expected.scalar != declared.scalar || expected.width != declared.width);
}

static void spell_buffer(struct text *spec, const struct run_plan *plan,
                         const struct parameter *parameter, size_t elements)
{
    const struct data_type type = parameter->declared_type;
    bool has_inputs = false;
    for (size_t i = 0; i < plan->parameter_count; i++)
        has_inputs |= plan->parameters[i].read_only && plan->parameters[i].role != ROLE_VALUE;
    const size_t size = element_size(parameter) ? element_size(parameter) : OPAQUE_ELEMENT_BYTES;
    if (is_constant(parameter))
        elements = size_min(elements, size_max(1, CONSTANT_BYTES / size));
    if (parameter->expectation)
        elements = elements_of(parameter, &parameter->expected);

    if (takes_expected_type(parameter)) {
        describe_data_type(spec, parameter->expected.type);
        text_format(spec, ":zeros:%zu", value_elements(&parameter->expected));
    } else if (is_structure(parameter)) {
        text_format(spec, "zeros:%zu", elements);
    } else if (!type.scalar) {
        text_format(spec, "uchar:zeros:%zu", size_min(elements, SIZE_MAX / size) * size);
    } else {
        /* A kernel without read-only data works in place, and needs something to work on. */
        text_format(spec, "%s:%zu", parameter->read_only || !has_inputs ? "random" : "zeros",
                    elements);
    }
}

static void spell_default(struct text *spec, const struct run_plan *plan,
                          const struct parameter *parameter, size_t elements)
{
    const size_t numbers[] = {
        /* Most enums have a 0, and not all have a 1. */
        [MEANS_OTHER] = !parameter->is_enum, [MEANS_WIDTH] = reach(plan, 0),
        [MEANS_HEIGHT] = reach(plan, 1),     [MEANS_DEPTH] = reach(plan, 2),
        [MEANS_COUNT] = work_items(plan),    [MEANS_ORIGIN] = 0,
    };
    size_t locals = 0;
    for (size_t i = 0; i < plan->parameter_count; i++)
        locals += plan->parameters[i].role == ROLE_LOCAL;

    if (parameter->role == ROLE_BUFFER)
        spell_buffer(spec, plan, parameter, elements);
    else if (parameter->role == ROLE_LOCAL)
        text_format(spec, "local:%zu", LOCAL_BYTES / size_max(1, locals) / 128 * 128);
    else if (parameter->role == ROLE_SAMPLER)
        text_put(spec, "sampler");
    else if (is_structure(parameter))
        text_put(spec, "zeros:1");
    for (size_t i = 0; parameter->role == ROLE_IMAGE && i < image_axes(parameter); i++)
        text_format(spec, "%s%zu", i ? "x" : "image:", reach(plan, i));
    for (size_t i = 0; parameter->role == ROLE_VALUE && i < parameter->declared_type.width; i++)
        text_format(spec, "%s%zu", i ? "," : "", numbers[meaning_of(parameter)]);
}

static bool check_all_typed(const struct run_plan *plan, struct text *error)
{
    struct text needed = {0};
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (parameter->has_value || (parameter->role != ROLE_UNKNOWN &&
                                     (parameter->role != ROLE_VALUE || element_size(parameter))))
            continue;
        text_format(&needed, " -a %s=TYPE:VALUE", parameter->label);
        if (parameter->declaration->type)
            text_format(&needed, " (%s)", parameter->declaration->type);
    }
    if (needed.length)
        fail(error,
             "%s, so kernel %s needs%s; for example 0=float:zeros:64 for a buffer, 1=int:7 for a "
             "scalar, or 2=@FILE for raw bytes",
             plan->kernel->arguments_known ? "no compiler has told what these types are"
                                           : "the driver gives no signature",
             plan->kernel->name, needed.data);
    text_free(&needed);
    return !error->length;
}

bool choose_defaults(struct run_plan *plan, struct text *error)
{
    if (!check_all_typed(plan, error))
        return false;
    choose_ranges(plan);
    const size_t elements = default_elements(plan);
    bool good = true;
    for (size_t i = 0; good && i < plan->parameter_count; i++) {
        struct parameter *parameter = &plan->parameters[i];
        if (parameter->has_value)
            continue;
        struct text spec = {0};
        spell_default(&spec, plan, parameter, elements);
        good = parameter_assign(plan, parameter, text_view(&spec), error);
        list_add(&plan->defaults, "-a");
        list_add_owned(&plan->defaults, xformat("%s=%s", parameter->label, text_view(&spec)));
        text_free(&spec);
    }
    return good;
}
