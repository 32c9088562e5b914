#include "run/plan.h"

#include "report/report.h"
#include "run/defaults.h"
#include "util/suggest.h"

const js *choose_kernel(const js *kernels, const char *name, struct text *error)
{
    enum { NAMES_LISTED = 20 };
    const js *kernel = name                     ? js_find(kernels, "name", name)
                       : js_count(kernels) == 1 ? js_at(kernels, 0)
                                                : NULL;
    if (kernel)
        return kernel;
    if (!js_count(kernels)) {
        fail(error, "the program has no kernels");
        return NULL;
    }
    struct suggestion suggestion = {.typed = name ? name : ""};
    if (name)
        fail(error, "there is no kernel '%s'; the program has", name);
    else
        fail(error, "choose a kernel with -k; the program has");
    JS_EACH (candidate, kernels) {
        if (candidate_index <= NAMES_LISTED)
            text_format(error, "%s %s", candidate_index ? "," : "",
                        candidate_index < NAMES_LISTED ? name_of(candidate) : "...");
        if (name)
            suggestion_consider(&suggestion, name_of(candidate));
    }
    suggestion_add(error, &suggestion);
    return NULL;
}

static void declare(struct parameter *parameter, const js *declaration, size_t index)
{
    const char *type = js_text(declaration, "type");
    parameter->declaration = declaration;
    parameter->label = js_text(declaration, "name") ? xstrdup(js_text(declaration, "name"))
                                                    : xformat("%zu", index);
    if (!type)
        return;
    size_t length = strcspn(type, "*");
    while (length && type[length - 1] == ' ')
        length--;
    parameter->declared_type = data_type_named(type, length);
    parameter->read_only = js_has_string(js_get(declaration, "qualifiers"), "const") ||
                           js_is(declaration, "address_space", "constant") ||
                           js_is(declaration, "access", "read_only");
    if (js_is(declaration, "address_space", "local"))
        parameter->role = ROLE_LOCAL;
    else if (starts_with(type, "image") && ends_with(type, "_t"))
        parameter->role = ROLE_IMAGE;
    else if (equal(type, "sampler_t"))
        parameter->role = ROLE_SAMPLER;
    else if (ends_with(type, "*"))
        parameter->role = ROLE_BUFFER;
    /* A typedef can hide a pointer or an image; then the value says which it is. */
    else if (js_is(declaration, "address_space", "private"))
        parameter->role = ROLE_VALUE;
}

size_t image_axes(const struct parameter *parameter)
{
    const char *type = js_text_or(parameter->declaration, "type", "");
    if (!starts_with(type, "image"))
        return parameter->value.extent[2] ? 3 : parameter->value.extent[1] ? 2 : 1;
    return (contains(type, "3d") ? 3U : contains(type, "2d") ? 2U : 1U) + contains(type, "array");
}

static size_t index_of(const struct run_plan *plan, const char *option)
{
    char *name = xstrndup(option, strcspn(option, "="));
    uint64_t index = 0;
    if (!parse_unsigned(name, &index))
        while (index < plan->parameter_count && !equal(plan->parameters[index].label, name))
            index++;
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
    fail(error, "%s: kernel %s has no parameter '%s'; it has%s", flag, name_of(plan->kernel), name,
         plan->parameter_count ? "" : " none");
    for (size_t i = 0; i < plan->parameter_count; i++) {
        text_format(error, "%s %s", i ? "," : "", plan->parameters[i].label);
        if (strlen(name) > 1)
            suggestion_consider(&suggestion, plan->parameters[i].label);
    }
    if (plan->parameter_count && !js_get(plan->kernel, "args"))
        text_put(error, " (the driver gives no names or types, so write INDEX=TYPE:VALUE)");
    suggestion_add(error, &suggestion);
    free(name);
    return NULL;
}

static enum role role_of_value(const struct value *value)
{
    static const enum role roles[] = {
        [VALUE_DATA] = ROLE_BUFFER,     [VALUE_IMAGE] = ROLE_IMAGE, [VALUE_LOCAL] = ROLE_LOCAL,
        [VALUE_SAMPLER] = ROLE_SAMPLER, [VALUE_NULL] = ROLE_BUFFER,
    };
    return roles[value->kind];
}

static bool check_by_value(const struct parameter *parameter, struct text *error)
{
    const struct value *value = &parameter->value;
    const struct data_type declared = parameter->declared_type;
    if (!declared.scalar)
        return true;
    if (value->type.scalar == declared.scalar && value->count == declared.width)
        return true;
    fail(error, "wrong %s: the parameter is one ",
         value->type.scalar == declared.scalar ? "count" : "type");
    describe_data_type(error, declared);
    return fail(error, ", not %zu %s value%s", value->count, value->type.scalar->name,
                plural(value->count));
}

static bool check_role(struct parameter *parameter, struct text *error)
{
    static const char *const wanted[] = {
        [ROLE_VALUE] = "a number, or a vector's numbers",
        [ROLE_BUFFER] = "a buffer, such as zeros:N, or null",
        [ROLE_LOCAL] = "local:BYTES",
        [ROLE_IMAGE] = "image:WxH",
        [ROLE_SAMPLER] = "sampler or sampler:MODES",
    };
    const struct value *value = &parameter->value;
    const bool one_element =
        value->kind == VALUE_DATA && value->is_list && value_elements(value) == 1;
    if (parameter->role == ROLE_UNKNOWN)
        parameter->role = one_element && !js_text(parameter->declaration, "type")
                              ? ROLE_VALUE
                              : role_of_value(value);
    /* A typedef of sampler_t is declared as any private value is. */
    if (parameter->role == ROLE_VALUE && !parameter->declared_type.scalar &&
        value->kind == VALUE_SAMPLER)
        parameter->role = ROLE_SAMPLER;
    if (parameter->role == ROLE_VALUE && value->kind == VALUE_DATA)
        return check_by_value(parameter, error);
    if (parameter->role != role_of_value(value))
        return fail(error, "this parameter takes %s", wanted[parameter->role]);
    const size_t axes = value->extent[2] ? 3 : value->extent[1] ? 2 : 1;
    return parameter->role != ROLE_IMAGE || axes == image_axes(parameter) ||
           fail(error, "the size of an %s has %zu number%s",
                js_text(parameter->declaration, "type"), image_axes(parameter),
                plural(image_axes(parameter)));
}

static struct value_context context_for(const struct run_plan *plan,
                                        const struct parameter *parameter, struct data_type type)
{
    /* Each parameter has its own stream, whatever the others are given. */
    const uint64_t seed = plan->options->seed * 0x10001 + (uint64_t)(parameter - plan->parameters);
    return (struct value_context){type, seed, plan->device_limit, plan->host_limit,
                                  !js_is(parameter->declaration, "access", "write_only")};
}

static bool explain(struct text *error, const char *flag, const struct parameter *parameter,
                    struct text *reason)
{
    const char *type = js_text(parameter->declaration, "type");
    fail(error, "%s %s%s%s%s: %s", flag, parameter->label, type ? " (" : "", type ? type : "",
         type ? ")" : "", text_view(reason));
    text_free(reason);
    return false;
}

bool parameter_assign(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error)
{
    const struct value_context context = context_for(plan, parameter, parameter->declared_type);
    struct text reason = {0};
    if (parameter->has_value)
        fail(&reason, "it is given twice");
    parameter->has_value = true;
    return (!reason.length && value_parse(spec, &context, &parameter->value, &reason) &&
            check_role(parameter, &reason)) ||
           explain(error, "-a", parameter, &reason);
}

static bool parse_expectation(const struct run_plan *plan, struct parameter *parameter,
                              struct text *error)
{
    const struct value_context context = context_for(
        plan, parameter, parameter->has_value ? parameter->value.type : parameter->declared_type);
    struct text reason = {0};
    if (value_parse(parameter->expectation, &context, &parameter->expected, &reason) &&
        parameter->expected.kind != VALUE_DATA)
        fail(&reason, "only numbers, text or a file's contents can be expected");
    return !reason.length || explain(error, "--expect", parameter, &reason);
}

static bool check_readable(struct parameter *parameter, const char *flag, struct text *error)
{
    struct text reason = {0};
    const struct value *value = &parameter->value;
    const struct value *expected = &parameter->expected;
    parameter->read_back = true;
    if ((parameter->role != ROLE_BUFFER && parameter->role != ROLE_IMAGE) ||
        value->kind == VALUE_NULL)
        fail(&reason, "only a buffer or an image can be read back");
    else if (parameter->expectation && expected->count * expected->type.scalar->size !=
                                           value->count * value->type.scalar->size)
        fail(&reason, "wrong count: %zu %s values are expected, and it holds %zu %s values",
             expected->count, expected->type.scalar->name, value->count, value->type.scalar->name);
    return !reason.length || explain(error, flag, parameter, &reason);
}

static bool check_outputs(const struct run_plan *plan, const char *flag, const struct list *options,
                          struct text *error)
{
    for (size_t i = 0; i < options->count; i++) {
        struct parameter *parameter = find_or_explain(plan, flag, options->items[i], error);
        if (!parameter || !check_readable(parameter, flag, error))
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
        if (!parameter)
            return false;
        if (parameter->expectation)
            return fail(error, "--expect %s: it is given twice", parameter->label);
        parameter->expectation = strchr(options->expectations.items[i], '=') + 1;
        if (!parse_expectation(plan, parameter, error))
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

bool run_plan_resolve(struct run_plan *plan, struct text *error)
{
    const struct run_options *options = plan->options;
    plan->parameter_count = (size_t)js_uint_or(plan->kernel, "arity", 0);
    plan->parameters = xcalloc(plan->parameter_count, sizeof *plan->parameters);
    for (size_t i = 0; i < plan->parameter_count; i++)
        declare(&plan->parameters[i], js_at(js_get(plan->kernel, "args"), i), i);
    plan->global = options->global;
    plan->local = options->local;
    return take_given(plan, error) && choose_defaults(plan, error) &&
           check_axes("--local", &plan->local, &plan->global, error) &&
           check_axes("--offset", &options->offset, &plan->global, error) &&
           check_outputs(plan, "--expect", &options->expectations, error) &&
           check_outputs(plan, "--print", &options->prints, error) &&
           check_outputs(plan, "--save", &options->saves, error);
}

void run_plan_free(struct run_plan *plan)
{
    for (size_t i = 0; i < plan->parameter_count; i++) {
        free(plan->parameters[i].label);
        value_free(&plan->parameters[i].value);
        value_free(&plan->parameters[i].expected);
    }
    free(plan->parameters);
    list_free(&plan->defaults);
}
