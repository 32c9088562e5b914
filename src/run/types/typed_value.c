/* The values that only a parameter's own type gives a meaning: initialisers and structures. */
#include "run/types/question.h"

/* The initialisers of {...} or of fill:N:{...}, or NULL. */
static const char *initialisers_in(const char *spec)
{
    const char *colon = starts_with(spec, "fill:") ? strchr(spec + strlen("fill:"), ':') : NULL;
    const char *list = colon ? colon + 1 : spec;
    return *list == '{' ? list : NULL;
}

bool counts_structures(const struct parameter *parameter, const char *spec)
{
    return is_structure(parameter) && (initialisers_in(spec) || starts_with(spec, "zeros:"));
}

/* The N of zeros:N or of fill:N:V. */
static bool take_count(const char *spec, uint64_t *count, struct text *error)
{
    const char *start = strchr(spec, ':') + 1;
    AUTO_FREE char *field =
        xstrndup(start, starts_with(spec, "fill:") ? strcspn(start, ":") : strlen(start));
    if (!parse_quantity(field, count))
        return fail(error, "'%s' is not a number of elements", field);
    return *count || fail(error, "it needs at least one element");
}

static bool parse_elements(const struct run_plan *plan, struct parameter *parameter,
                           const char *spec, struct value *value, struct text *error)
{
    const char *list = initialisers_in(spec);
    const size_t size = element_size(parameter);
    /* The bytes repeat to fill the elements. */
    AUTO(text_free) struct text bytes = {0};
    uint64_t count = 0;
    if ((list != spec && !take_count(spec, &count, error)) ||
        (list && !initialisers_lay_out(plan, parameter, list, &bytes, error)))
        return false;
    if (!list)
        text_char(&bytes, '\0');
    else if (list == spec)
        count = bytes.length / size;
    else if (bytes.length != size)
        return fail(error, "wrong count: fill takes one initialiser");
    if (!check_room(count, size, plan->device_limit, "the device can allocate", error))
        return false;
    const struct data_type type =
        is_structure(parameter) ? data_type_of("uchar") : parameter->declared_type;
    const struct value model = {.type = type,
                                .count = (size_t)count * size / data_type_size(type) * type.width};
    *value = value_from_device(&model, &bytes);
    return true;
}

bool typed_value_parse(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                       const struct value_context *context, struct value *value, struct text *error)
{
    const bool takes_data = parameter->role != ROLE_IMAGE && parameter->role != ROLE_SAMPLER &&
                            parameter->role != ROLE_LOCAL;
    if ((takes_data && initialisers_in(spec)) ||
        (counts_structures(parameter, spec) && !context->type.scalar))
        return parse_elements(plan, parameter, spec, value, error);
    if (value_parse(spec, context, value, error))
        return true;
    if (is_structure(parameter) && !value->type.scalar) {
        text_truncate(error, 0);
        fail(error, "a structure takes an initialiser such as '{1,2}', zeros:N, 'fill:N:{1,2}', "
                    "@FILE, or numbers with their type, as in float:1,2");
    }
    return false;
}

bool is_only_room(const struct value *value)
{
    return value->bytes.length == 1 && !value->bytes.data[0];
}

bool check_learned_size(const struct parameter *parameter, struct text *error)
{
    const size_t size = parameter->learned_size;
    if (!size || parameter->value.kind != VALUE_DATA)
        return true;
    const size_t given = device_bytes(&parameter->value);
    if (parameter->role == ROLE_VALUE)
        return given == size || fail(error, "wrong size: the value has %zu byte%s, and %s has %zu",
                                     given, plural(given), parameter->type_name, size);
    return given % size == 0 || (given > size && is_only_room(&parameter->value)) ||
           fail(error, "wrong size: the buffer has %zu byte%s, and each %s has %zu", given,
                plural(given), parameter->type_name, size);
}
