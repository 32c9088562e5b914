/* Resolves the options against the kernel's parameters. */
#include "run/plan/steps.h"

#include "base/suggest.h"

static struct parameter *find_or_explain(const struct run_plan *plan, const char *flag,
                                         const char *option, struct text *error)
{
    struct parameter *found = run_plan_find(plan, option);
    if (found)
        return found;
    AUTO_FREE char *name = xstrndup(option, strcspn(option, "="));
    struct suggestion suggestion = {.typed = name};
    fail(error, "%s: kernel %s has no parameter '%s'; it has%s", flag, plan->kernel->name, name,
         plan->parameter_count ? "" : " none");
    for (size_t i = 0; i < plan->parameter_count; i++) {
        text_format(error, "%s %s", i ? "," : "", plan->parameters[i].label);
        if (strlen(name) > 1)
            suggestion_consider(&suggestion, plan->parameters[i].label);
    }
    if (plan->parameter_count && !plan->kernel->arguments_known)
        text_put(error, " (the driver gives no names or types, so write INDEX=TYPE:VALUE)");
    suggestion_add(error, &suggestion);
    return NULL;
}

static bool check_outputs(const struct run_plan *plan, const char *flag, const struct list *options,
                          struct text *error)
{
    EACH (option, options->items, options->count) {
        struct parameter *parameter = find_or_explain(plan, flag, *option, error);
        if (!parameter || !parameter_read_back(parameter, flag, error))
            return false;
    }
    return true;
}

typedef bool value_taker(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                         struct text *error);

static bool take_values(const struct run_plan *plan, const char *flag, const struct list *options,
                        value_taker *take, struct text *error)
{
    EACH (option, options->items, options->count) {
        struct parameter *parameter = find_or_explain(plan, flag, *option, error);
        if (!parameter || !take(plan, parameter, assigned_value(*option), error))
            return false;
    }
    return true;
}

static bool check_axes(const char *flag, const struct range *range, const struct range *global,
                       struct text *error)
{
    return !range->axes || range->axes == global->axes ||
           fail(error, "%s has %zu dimension%s and --global has %zu", flag, range->axes,
                plural(range->axes), global->axes);
}

static bool check_sweep(const struct run_plan *plan, struct text *error)
{
    const struct run_options *options = plan->options;
    bool good = !options->sweep || !options->local.axes ||
                fail(error, "--sweep chooses the local sizes, so it does not go with --local");
    for (size_t i = 0; good && i < options->sweep_sizes.count; i++) {
        struct range local = {0};
        good = parse_range(options->sweep_sizes.items[i], false, &local) &&
               check_axes("a size of --sweep", &local, &plan->global, error);
    }
    return good;
}

bool run_plan_resolve(struct run_plan *plan, struct text *error)
{
    const struct run_options *options = plan->options;
    if (!runners_choose_kernel(plan, error))
        return false;
    plan->parameter_count = (size_t)plan->kernel->arity.value;
    plan->parameters = xcalloc(plan->parameter_count, sizeof *plan->parameters);
    for (size_t i = 0; i < plan->parameter_count; i++)
        parameter_declare(&plan->parameters[i], plan->kernel, i);
    plan->global = options->global;
    plan->local = options->local;
    return types_learn(plan, error) &&
           take_values(plan, "-a", &options->arguments, parameter_assign, error) &&
           take_values(plan, "--expect", &options->expectations, parameter_expect, error) &&
           choose_defaults(plan, error) && check_pixels(plan, error) &&
           check_axes("--local", &plan->local, &plan->global, error) && check_sweep(plan, error) &&
           check_axes("--offset", &options->offset, &plan->global, error) &&
           check_outputs(plan, "--expect", &options->expectations, error) &&
           check_outputs(plan, "--print", &options->prints, error) &&
           check_outputs(plan, "--save", &options->saves, error) && prepare_saves(plan, error);
}

void run_plan_free(struct run_plan *plan)
{
    EACH (parameter, plan->parameters, plan->parameter_count) {
        free(parameter->label);
        free(parameter->type_name);
        free(parameter->guess);
        layout_free(parameter->layout);
        value_free(&parameter->value);
        value_free(&parameter->expected);
    }
    free(plan->parameters);
    free(plan->runners);
}
