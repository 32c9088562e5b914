/* Safe, repeatable values for what the user left unsaid. */
#include "run/plan/steps.h"

enum {
    /* Far more than the work-items, since kernels index tables and take several values each. */
    ROOMY_ELEMENTS = 65536,
    ROOMY_BYTES = 1 << 22,
    /* Half of the least local memory, and all of the least constant memory, of OpenCL 1.2. */
    LOCAL_BYTES = 16384,
    CONSTANT_BYTES = 65536,
    OPAQUE_ELEMENT_BYTES = 64,
};

/* One past the highest global id on an axis. */
static size_t reach(const struct run_plan *plan, size_t axis)
{
    if (axis >= plan->global.axes)
        return range_size(&plan->picture, axis);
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

static size_t grown(size_t size, const struct parameter *parameter)
{
    return size > SIZE_MAX / parameter->growth ? SIZE_MAX : size * parameter->growth;
}

/* What is left of so many bytes for each guessed parameter in the same kind of memory. */
static size_t share_of(size_t bytes, const struct run_plan *plan, const struct parameter *parameter)
{
    size_t sharers = 0;
    EACH (other, plan->parameters, plan->parameter_count) {
        if (other->role != parameter->role || is_constant(other) != is_constant(parameter))
            continue;
        if (other->growth)
            sharers++;
        else
            bytes -= size_min(bytes, parameter_bytes(other));
    }
    return bytes / size_max(1, sharers);
}

static size_t buffer_room(const struct run_plan *plan, const struct parameter *parameter)
{
    if (is_constant(parameter))
        return share_of(runners_least(plan, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                                      grown(CONSTANT_BYTES, parameter)),
                        plan, parameter);
    const size_t share =
        share_of(runners_least(plan, "CL_DEVICE_GLOBAL_MEM_SIZE", SIZE_MAX), plan, parameter);
    return runners_least(plan, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", share);
}

static size_t local_bytes(const struct run_plan *plan, const struct parameter *parameter)
{
    enum { LARGEST_ELEMENT = 128 };
    size_t room = runners_least(plan, "CL_DEVICE_LOCAL_MEM_SIZE", UINT32_MAX);
    size_t declared = 0;
    size_t locals = 0;
    EACH (runner, plan->runners, plan->runner_count)
        if (runner->kernel)
            declared =
                size_max(declared, (size_t)runner->kernel->resources[RESOURCE_LOCAL_MEMORY].value);
    EACH (other, plan->parameters, plan->parameter_count)
        locals += other->role == ROLE_LOCAL;
    room -= size_min(room, declared);
    room = size_min(share_of(room, plan, parameter),
                    grown(LOCAL_BYTES, parameter) / size_max(1, locals));
    return room < LARGEST_ELEMENT ? size_max(1, room) : room / LARGEST_ELEMENT * LARGEST_ELEMENT;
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
                         const struct parameter *parameter)
{
    const struct data_type type = parameter->declared_type;
    const size_t size = element_size(parameter) ? element_size(parameter) : OPAQUE_ELEMENT_BYTES;
    size_t elements =
        size_max(work_items(plan),
                 is_guided(plan->options) ? 1 : size_min(ROOMY_ELEMENTS, ROOMY_BYTES / size));
    bool has_inputs = false;
    EACH (other, plan->parameters, plan->parameter_count) {
        has_inputs |= other->read_only && other->role != ROLE_VALUE;
        if (!other->growth || other->expectation)
            elements = size_max(elements, stated_elements(other));
    }
    const size_t room = size_max(1, buffer_room(plan, parameter) / size);
    elements = parameter->expectation ? elements_of(parameter, &parameter->expected)
                                      : size_min(grown(elements, parameter), room);

    if (takes_expected_type(parameter)) {
        describe_data_type(spec, parameter->expected.type);
        text_format(spec, ":zeros:%zu", value_elements(&parameter->expected));
    } else if (is_structure(parameter)) {
        text_format(spec, "zeros:%zu", elements);
    } else if (!type.scalar) {
        text_format(spec, "uchar:zeros:%zu", elements * size);
    } else if (parameter->is_tamed) {
        text_format(spec, "fill:%zu:1", elements);
    } else {
        /* A kernel without read-only data works in place, and needs something to work on. */
        const bool is_random =
            (parameter->read_only || !has_inputs) && elements <= plan->host_limit / size;
        text_format(spec, "%s:%zu", is_random ? "random" : "zeros", elements);
    }
}

/* An image to be read may be smaller than the launch, since reads beyond it are clamped. */
static void spell_image(struct text *spec, const struct run_plan *plan,
                        const struct parameter *parameter)
{
    for (size_t i = 0; i < size_min(3, image_axes(parameter)); i++) {
        const size_t most = runners_least(plan, image_limit_name(parameter, i), SIZE_MAX);
        const size_t side = size_min(grown(reach(plan, i), parameter), size_max(1, most));
        text_format(spec, "%s%zu", i ? "x" : "image:",
                    parameter->read_only ? side : size_max(side, reach(plan, i)));
    }
}

static void spell_numbers(struct text *spec, const struct run_plan *plan,
                          const struct parameter *parameter)
{
    const size_t numbers[] = {
        /* Most enums have a 0, and not all have a 1. */
        [MEANS_OTHER] = !parameter->is_enum, [MEANS_WIDTH] = reach(plan, 0),
        [MEANS_HEIGHT] = reach(plan, 1),     [MEANS_DEPTH] = reach(plan, 2),
        [MEANS_COUNT] = work_items(plan),    [MEANS_ORIGIN] = 0,
    };
    const uint64_t most = largest_integer(parameter->declared_type.scalar);
    for (size_t i = 0; i < parameter->declared_type.width; i++) {
        const size_t number = numbers[meaning_of(parameter, i)];
        text_format(spec, "%s%zu", i ? "," : "", number < most ? number : (size_t)most);
    }
}

static char *spell_default(const struct run_plan *plan, const struct parameter *parameter)
{
    struct text spec = {0};
    if (parameter->role == ROLE_BUFFER)
        spell_buffer(&spec, plan, parameter);
    else if (parameter->role == ROLE_LOCAL)
        text_format(&spec, "local:%zu", local_bytes(plan, parameter));
    else if (parameter->role == ROLE_SAMPLER)
        text_put(&spec, "sampler");
    else if (parameter->role == ROLE_IMAGE)
        spell_image(&spec, plan, parameter);
    else if (is_structure(parameter))
        text_put(&spec, "zeros:1");
    else
        spell_numbers(&spec, plan, parameter);
    return text_take(&spec);
}

static bool check_all_typed(const struct run_plan *plan, struct text *error)
{
    AUTO(text_free) struct text needed = {0};
    EACH (parameter, plan->parameters, plan->parameter_count) {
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
    return !error->length;
}

bool guess_value(const struct run_plan *plan, struct parameter *parameter, struct text *error)
{
    char *spec = spell_default(plan, parameter);
    const bool is_same = equal(parameter->guess, spec);
    free(parameter->guess);
    parameter->guess = spec;
    if (is_same)
        return true;
    value_free(&parameter->value);
    parameter->has_value = false;
    parameter->has_default_contents = true;
    return parameter_assign(plan, parameter, spec, error);
}

bool choose_defaults(struct run_plan *plan, struct text *error)
{
    if (!check_all_typed(plan, error))
        return false;
    choose_ranges(plan);
    EACH (parameter, plan->parameters, plan->parameter_count)
        parameter->growth = !parameter->has_value;
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (parameter->growth && !guess_value(plan, parameter, error))
            return false;
        parameter->first_bytes = parameter_bytes(parameter);
    }
    return true;
}

static void add_range(struct list *words, const char *flag, const struct range *range)
{
    struct text sizes = {0};
    describe_range(&sizes, range);
    list_add(words, flag);
    list_add_owned(words, text_take(&sizes));
}

void run_plan_defaults(const struct run_plan *plan, struct list *words)
{
    if (!plan->options->global.axes)
        add_range(words, "--global", &plan->global);
    if (!plan->options->local.axes && plan->local.axes)
        add_range(words, "--local", &plan->local);
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (!parameter->guess)
            continue;
        list_add(words, "-a");
        list_add_owned(words, xformat("%s=%s", parameter->label, parameter->guess));
    }
}
