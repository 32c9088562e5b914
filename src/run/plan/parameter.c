/* One of a kernel's parameters: its role, its value, and what it is expected to hold. */
#include "run/plan/steps.h"

/* The driver's name for a type goes into a program, so it must be words and nothing else. */
static char *askable_name(const char *type, size_t length)
{
    bool plain = length && !(length == strlen("void") && starts_with(type, "void")) &&
                 strchr(type, '*') == strrchr(type, '*');
    for (size_t i = 0; i < length; i++)
        plain &= is_identifier_char(type[i]) || type[i] == ' ';
    return plain ? xstrndup(type, length) : NULL;
}

void parameter_declare(struct parameter *parameter, const struct kernel *kernel, size_t index)
{
    static const struct kernel_argument undescribed;
    const struct kernel_argument *declaration =
        index < kernel->argument_count ? &kernel->arguments[index] : &undescribed;
    const char *type = declaration->type;
    parameter->declaration = declaration;
    parameter->label = declaration->name ? xstrdup(declaration->name) : xformat("%zu", index);
    if (!type)
        return;
    size_t length = strcspn(type, "*");
    while (length && type[length - 1] == ' ')
        length--;
    parameter->declared_type = data_type_named(type, length);
    parameter->type_name = askable_name(type, length);
    parameter->read_only = (declaration->type_qualifiers & QUALIFIER_CONST) ||
                           is_constant(parameter) ||
                           declaration->access_qualifier == ACCESS_READ_ONLY;
    if (declaration->space == SPACE_LOCAL)
        parameter->role = ROLE_LOCAL;
    else if (starts_with(type, "image") && ends_with(type, "_t"))
        parameter->role = ROLE_IMAGE;
    else if (equal(type, "sampler_t"))
        parameter->role = ROLE_SAMPLER;
    else if (ends_with(type, "*"))
        parameter->role = ROLE_BUFFER;
    /* A typedef can hide a pointer or an image; then the value says which it is. */
    else if (declaration->space == SPACE_PRIVATE)
        parameter->role = ROLE_VALUE;
}

struct parameter *run_plan_find(const struct run_plan *plan, const char *option)
{
    AUTO_FREE char *name = xstrndup(option, strcspn(option, "="));
    uint64_t index = 0;
    if (parse_unsigned(name, &index))
        return index < plan->parameter_count ? &plan->parameters[index] : NULL;
    EACH (parameter, plan->parameters, plan->parameter_count)
        if (equal(parameter->label, name))
            return parameter;
    return NULL;
}

bool is_constant(const struct parameter *parameter)
{
    return parameter->declaration->space == SPACE_CONSTANT;
}

size_t parameter_bytes(const struct parameter *parameter)
{
    const struct value *value = &parameter->value;
    if (value->kind == VALUE_LOCAL)
        return value->count;
    return value->kind == VALUE_DATA || value->kind == VALUE_IMAGE ? device_bytes(value) : 0;
}

bool is_writable_data(const struct parameter *parameter)
{
    return !parameter->read_only &&
           (parameter->role == ROLE_IMAGE ||
            (parameter->role == ROLE_BUFFER && parameter->value.kind == VALUE_DATA));
}

bool is_watched_output(const struct run_plan *plan, const struct parameter *parameter)
{
    return is_writable_data(parameter) && parameter->has_default_contents &&
           (parameter->role == ROLE_IMAGE || parameter->layout) &&
           device_bytes(&parameter->value) <= plan->host_limit;
}

size_t image_axes(const struct parameter *parameter)
{
    const char *type = parameter->declaration->type;
    if (!starts_with(type, "image"))
        return size_max(1, parameter->value.extent.axes);
    return (contains(type, "3d") ? 3U : contains(type, "2d") ? 2U : 1U) + contains(type, "array");
}

static enum role role_of_value(const struct value *value)
{
    static const enum role roles[] = {
        [VALUE_DATA] = ROLE_BUFFER,     [VALUE_IMAGE] = ROLE_IMAGE, [VALUE_LOCAL] = ROLE_LOCAL,
        [VALUE_SAMPLER] = ROLE_SAMPLER, [VALUE_NULL] = ROLE_BUFFER,
    };
    return roles[value->kind];
}

/* What may stand for a typedef or an enum of the same size: raw bytes, or numbers of its kind. */
static bool may_stand_for(struct data_type given, struct data_type declared)
{
    return given.scalar->size == 1 || (given.scalar->size == declared.scalar->size &&
                                       (given.scalar->number_class == FLOATING_POINT) ==
                                           (declared.scalar->number_class == FLOATING_POINT));
}

static bool check_by_value(const struct parameter *parameter, struct text *error)
{
    const struct value *value = &parameter->value;
    const struct data_type declared = parameter->declared_type;
    if (declared.scalar && value->type.scalar == declared.scalar && value->count == declared.width)
        return true;
    if (!check_learned_size(parameter, error))
        return false;
    if (!declared.scalar || (parameter->learned_size && may_stand_for(value->type, declared)))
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
        [ROLE_IMAGE] = "image:WxH[:CONTENTS], or an .npy array of the image's shape",
        [ROLE_SAMPLER] = "sampler or sampler:MODES",
    };
    const struct value *value = &parameter->value;
    const bool one_element =
        value->kind == VALUE_DATA && value->is_list && value_elements(value) == 1;
    if (parameter->role == ROLE_UNKNOWN)
        parameter->role =
            one_element && !parameter->declaration->type ? ROLE_VALUE : role_of_value(value);
    /* A typedef of sampler_t is declared as any private value is. */
    if (parameter->role == ROLE_VALUE && !element_size(parameter) && value->kind == VALUE_SAMPLER)
        parameter->role = ROLE_SAMPLER;
    if (parameter->role == ROLE_VALUE && value->kind == VALUE_DATA)
        return check_by_value(parameter, error);
    if (parameter->role != role_of_value(value))
        return fail(error, "this parameter takes %s",
                    parameter->role == ROLE_VALUE && is_structure(parameter)
                        ? "an initialiser, such as '{1,2}'"
                        : wanted[parameter->role]);
    if (parameter->role == ROLE_BUFFER)
        return check_learned_size(parameter, error);
    return parameter->role != ROLE_IMAGE || value->extent.axes == image_axes(parameter) ||
           fail(error, "the size of an %s has %zu number%s", parameter->declaration->type,
                image_axes(parameter), plural(image_axes(parameter)));
}

static struct value_context context_for(const struct run_plan *plan,
                                        const struct parameter *parameter, struct data_type type)
{
    /* Each parameter has its own stream, whatever the others are given. */
    const uint64_t seed = plan->options->seed * 0x10001 + (uint64_t)(parameter - plan->parameters);
    const bool has_axes =
        parameter->role == ROLE_IMAGE &&
        (parameter->has_value || starts_with(parameter->declaration->type, "image"));
    return (struct value_context){type,
                                  seed,
                                  plan->device_limit,
                                  plan->host_limit,
                                  parameter->declaration->access_qualifier != ACCESS_WRITE_ONLY,
                                  .image_axes = has_axes ? image_axes(parameter) : 0,
                                  .pixels = pixels_wanted(plan, parameter),
                                  .structure_size =
                                      is_structure(parameter) ? parameter->learned_size : 0};
}

/* Frees the reason, and returns false. */
static bool explain(struct text *error, const char *flag, const struct parameter *parameter,
                    struct text *reason)
{
    const char *type = parameter->declaration->type;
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
    parameter->holds_structures = counts_structures(parameter, spec);
    return (!reason.length &&
            typed_value_parse(plan, parameter, spec, &context, &parameter->value, &reason) &&
            check_role(parameter, &reason)) ||
           explain(error, "-a", parameter, &reason);
}

/* An image that only --expect names is given that type and size. */
static bool assign_like_expected(const struct run_plan *plan, struct parameter *parameter,
                                 struct text *error)
{
    const struct value *expected = &parameter->expected;
    AUTO(text_free) struct text spec = {0};
    describe_pixel_type(&spec, expected);
    text_put(&spec, ":image:");
    describe_range(&spec, &expected->extent);
    parameter->has_default_contents = true;
    return parameter_assign(plan, parameter, spec.data, error);
}

bool parameter_expect(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error)
{
    if (parameter->expectation)
        return fail(error, "--expect %s: it is given twice", parameter->label);
    parameter->expectation = spec;
    const struct value_context context = context_for(
        plan, parameter,
        parameter->has_value && !parameter->holds_structures ? parameter->value.type
                                                             : parameter->declared_type);
    struct text reason = {0};
    if (typed_value_parse(plan, parameter, spec, &context, &parameter->expected, &reason) &&
        parameter->expected.kind != VALUE_DATA &&
        (parameter->expected.kind != VALUE_IMAGE || parameter->role != ROLE_IMAGE))
        fail(&reason, "only numbers, text or a file's contents can be expected");
    if (!reason.length && parameter->expected.kind == VALUE_IMAGE && !parameter->has_value)
        return assign_like_expected(plan, parameter, error);
    if (!reason.length && parameter->value.kind == VALUE_IMAGE)
        image_check_shape(&parameter->value, &parameter->expected, &reason);
    return !reason.length || explain(error, "--expect", parameter, &reason);
}

bool parameter_read_back(struct parameter *parameter, const char *flag, struct text *error)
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
