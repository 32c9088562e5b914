/* What a run goes on with, though it is probably not what the user meant. */
#include "run/plan/steps.h"

/* Raw bytes and zeros claim no type. */
static bool is_untyped(const struct value *value)
{
    return value->type.scalar->size == 1 && (value->is_raw || is_only_room(value));
}

static bool is_reinterpreted(const struct value *value, struct data_type declared)
{
    const struct scalar_type *given = value->type.scalar;
    if (is_untyped(value))
        return false;
    /* The padding of a 3-vector would be taken for a number. */
    return given->size != declared.scalar->size ||
           (given->number_class == FLOATING_POINT) !=
               (declared.scalar->number_class == FLOATING_POINT) ||
           (value->type.width == 3 && declared.width != 3 && declared.width != 4);
}

static char *type_warning(const struct parameter *parameter, const char *flag,
                          const struct value *value)
{
    struct text text = {0};
    text_format(&text, "%s %s is ", flag, parameter->label);
    describe_data_type(&text, value->type);
    text_put(&text, ", and the kernel takes the same bytes for ");
    describe_data_type(&text, parameter->declared_type);
    text_put(&text, "; nothing is converted");
    return text_take(&text);
}

/* A scalar TYPE asks for the numbers in turn, but then nothing pads rows of three. */
static void judge_rows(const struct parameter *parameter, const char *flag,
                       const struct value *value, struct list *warnings)
{
    const size_t row = npy_row_length(value);
    if (!npy_rows_suit(value, value->type.width))
        list_add_owned(warnings, xformat("%s %s has rows of %zu numbers, which are regrouped as "
                                         "vectors of %zu",
                                         flag, parameter->label, row, value->type.width));
    else if (value == &parameter->value && row == 3 && value->type.width == 1 &&
             parameter->declared_type.width == 3)
        list_add_owned(warnings,
                       xformat("%s %s has rows of 3 numbers, and the kernel's 3-vectors lie 4 "
                               "apart; leave out the TYPE to have them padded",
                               flag, parameter->label));
}

static void judge_buffer(const struct parameter *parameter, struct list *warnings)
{
    const struct value *value = &parameter->value;
    const struct value *expected = &parameter->expected;
    const size_t given = device_bytes(value);
    const size_t size = element_size(parameter);
    if (is_reinterpreted(value, parameter->declared_type))
        list_add_owned(warnings, type_warning(parameter, "-a", value));
    else if (parameter->expectation && is_reinterpreted(expected, parameter->declared_type))
        list_add_owned(warnings, type_warning(parameter, "--expect", expected));
    judge_rows(parameter, "-a", value, warnings);
    if (parameter->expectation)
        judge_rows(parameter, "--expect", expected, warnings);
    if (given % size && !(given > size && is_only_room(value)))
        list_add_owned(warnings, xformat("-a %s has %zu byte%s, which is no whole number of the "
                                         "kernel's %zu-byte elements",
                                         parameter->label, given, plural(given), size));
}

static void judge_members(const struct parameter *parameter, struct list *warnings)
{
    if (parameter->is_unchecked)
        list_add_owned(warnings, xformat("whether each number of %s fits its member is unknown",
                                         parameter->label));
    if (is_structure(parameter) && !parameter->layout && parameter->read_back)
        list_add_owned(
            warnings,
            xformat("the members of %s are unknown, so %s is taken as bytes, padding included",
                    parameter->type_name, parameter->label));
}

static void judge_save(const struct run_plan *plan, const char *option, struct list *warnings)
{
    const struct parameter *parameter = run_plan_find(plan, option);
    const size_t size =
        is_structure(parameter) ? element_size(parameter) : data_type_size(parameter->value.type);
    if (size > 1 && is_named_as_text(assigned_value(option)) && !saves_array(plan, option))
        list_add_owned(warnings,
                       xformat("--save %s writes raw bytes, not text; end the name in .npy "
                               "for an array, or use --print for numbers",
                               option));
}

void run_plan_warn(const struct run_plan *plan, struct list *warnings)
{
    warn_of_pixels(plan, warnings);
    EACH (parameter, plan->parameters, plan->parameter_count) {
        if (parameter->role == ROLE_BUFFER && parameter->value.kind == VALUE_DATA &&
            parameter->declared_type.scalar)
            judge_buffer(parameter, warnings);
        judge_members(parameter, warnings);
    }
    for (size_t i = 0; i < plan->options->saves.count; i++)
        judge_save(plan, plan->options->saves.items[i], warnings);
}
