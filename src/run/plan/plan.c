#include "run/plan/plan.h"

#include "base/suggest.h"
#include "run/plan/defaults.h"
#include "run/plan/pixels.h"
#include "run/plan/runners.h"
#include "run/types/types.h"

static size_t index_of_label(const struct run_plan *plan, const char *label)
{
    size_t index = 0;
    while (index < plan->parameter_count && !equal(plan->parameters[index].label, label))
        index++;
    return index;
}

static size_t index_of(const struct run_plan *plan, const char *option)
{
    char *name = xstrndup(option, strcspn(option, "="));
    uint64_t index = 0;
    if (!parse_unsigned(name, &index)) {
        index = index_of_label(plan, name);
        /* Scripts may have the name that PoCL gives a parameter such as `step`. */
        if (index == plan->parameter_count && starts_with(name, "_cl_"))
            index = index_of_label(plan, name + strlen("_cl_"));
    }
    free(name);
    return index < plan->parameter_count ? (size_t)index : plan->parameter_count;
}

struct parameter *run_plan_find(const struct run_plan *plan, const char *option)
{
    const size_t index = index_of(plan, option);
    return index < plan->parameter_count ? &plan->parameters[index] : NULL;
}

static struct parameter *find_or_explain(const struct run_plan *plan, const char *flag,
                                         const char *option, struct text *error)
{
    const size_t index = index_of(plan, option);
    if (index < plan->parameter_count)
        return &plan->parameters[index];
    char *name = xstrndup(option, strcspn(option, "="));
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
    free(name);
    return NULL;
}

static bool check_outputs(const struct run_plan *plan, const char *flag, const struct list *options,
                          struct text *error)
{
    for (size_t i = 0; i < options->count; i++) {
        struct parameter *parameter = find_or_explain(plan, flag, options->items[i], error);
        if (!parameter || !parameter_read_back(parameter, flag, error))
            return false;
    }
    return true;
}

static bool take_given(const struct run_plan *plan, struct text *error)
{
    const struct run_options *options = plan->options;
    for (size_t i = 0; i < options->arguments.count; i++) {
        struct parameter *parameter =
            find_or_explain(plan, "-a", options->arguments.items[i], error);
        if (!parameter ||
            !parameter_assign(plan, parameter, strchr(options->arguments.items[i], '=') + 1, error))
            return false;
    }
    for (size_t i = 0; i < options->expectations.count; i++) {
        struct parameter *parameter =
            find_or_explain(plan, "--expect", options->expectations.items[i], error);
        if (!parameter || !parameter_expect(plan, parameter,
                                            strchr(options->expectations.items[i], '=') + 1, error))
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
    return types_learn(plan, error) && take_given(plan, error) && choose_defaults(plan, error) &&
           check_pixels(plan, error) && check_axes("--local", &plan->local, &plan->global, error) &&
           check_sweep(plan, error) &&
           check_axes("--offset", &options->offset, &plan->global, error) &&
           check_outputs(plan, "--expect", &options->expectations, error) &&
           check_outputs(plan, "--print", &options->prints, error) &&
           check_outputs(plan, "--save", &options->saves, error);
}

void run_plan_free(struct run_plan *plan)
{
    for (size_t i = 0; i < plan->parameter_count; i++) {
        free(plan->parameters[i].label);
        free(plan->parameters[i].type_name);
        free(plan->parameters[i].guess);
        layout_free(plan->parameters[i].layout);
        value_free(&plan->parameters[i].value);
        value_free(&plan->parameters[i].expected);
    }
    free(plan->parameters);
    free(plan->runners);
}
