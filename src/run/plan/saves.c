/* What --save will write, settled before the kernel runs. */
#include "run/plan/steps.h"

#include "os/file.h"

/* Pairs of reals that came from no array are complex if any array of the run is. */
static void inherit_complex(const struct run_plan *plan, struct parameter *parameter)
{
    struct value *value = &parameter->value;
    if (value->axes || (parameter->expected.axes && !parameter->expected.is_complex) ||
        value->type.width != 2 || value->type.scalar->number_class != FLOATING_POINT)
        return;
    const struct value *model = parameter->expected.is_complex ? &parameter->expected : NULL;
    for (size_t i = 0; !model && i < plan->parameter_count; i++)
        if (plan->parameters[i].value.is_complex)
            model = &plan->parameters[i].value;
    value->is_complex = model != NULL;
    if (model == &parameter->expected && model->count == value->count) {
        memcpy(value->shape, model->shape, sizeof value->shape);
        value->axes = model->axes;
    }
}

bool saves_array(const struct run_plan *plan, const char *option)
{
    const char *path = assigned_value(option);
    EACH (argument, plan->options->arguments.items, plan->options->arguments.count) {
        const char *source = data_file_of(*argument);
        if (source && !run_plan_find(plan, *argument)->value.is_raw && same_file(source, path))
            return true;
    }
    return is_named_as_array(path);
}

bool prepare_saves(const struct run_plan *plan, struct text *error)
{
    AUTO(text_free) struct text reason = {0};
    EACH (option, plan->options->saves.items, plan->options->saves.count) {
        struct parameter *parameter = run_plan_find(plan, *option);
        inherit_complex(plan, parameter);
        if (!check_save_name(assigned_value(*option), parameter->role == ROLE_IMAGE, &reason))
            return fail(error, "--save %s: %s", *option, reason.data);
    }
    return true;
}
