#include "run/plan/saves.h"

#include "os/file.h"
#include "run/data_files.h"
#include "run/plan/plan.h"
#include "run/values/container.h"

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
    const char *path = strchr(option, '=') + 1;
    const struct list *arguments = &plan->options->arguments;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *source = data_file_of(arguments->items[i]);
        if (source && !run_plan_find(plan, arguments->items[i])->value.is_raw &&
            same_file(source, path))
            return true;
    }
    return is_named_as_array(path);
}

bool prepare_saves(const struct run_plan *plan, struct text *error)
{
    const struct list *saves = &plan->options->saves;
    struct text reason = {0};
    for (size_t i = 0; i < saves->count; i++) {
        struct parameter *parameter = run_plan_find(plan, saves->items[i]);
        inherit_complex(plan, parameter);
        if (!check_save_name(strchr(saves->items[i], '=') + 1, parameter->role == ROLE_IMAGE,
                             &reason)) {
            fail(error, "--save %s: %s", saves->items[i], reason.data);
            text_free(&reason);
            return false;
        }
    }
    return true;
}
