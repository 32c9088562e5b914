#include "run/types/typed_value.h"

#include "run/types/initialiser.h"
#include "run/types/types.h"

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
    char *field = xstrndup(start, starts_with(spec, "fill:") ? strcspn(start, ":") : strlen(start));
    const bool good = parse_quantity(field, count)
                          ? *count || fail(error, "it needs at least one element")
                          : fail(error, "'%s' is not a number of elements", field);
    free(field);
    return good;
}

/* Takes over the bytes, which repeat to fill so many elements. */
static bool adopt_elements(const struct parameter *parameter, uint64_t count, struct text *bytes,
                           size_t limit, struct value *value, struct text *error)
{
    const size_t size = element_size(parameter);
    if (count > limit / size) {
        fail(error, "%llu elements of %zu bytes are more than the device can allocate: ",
             (unsigned long long)count, size);
        text_bytes(error, limit);
        return false;
    }
    const struct data_type type = is_structure(parameter)
                                      ? data_type_named("uchar", strlen("uchar"))
                                      : parameter->declared_type;
    const struct value model = {.type = type,
                                .count = (size_t)count * size / data_type_size(type) * type.width};
    *value = value_from_device(&model, bytes);
    return true;
}

static bool parse_elements(const struct run_plan *plan, struct parameter *parameter,
                           const char *spec, struct value *value, struct text *error)
{
    const char *list = initialisers_in(spec);
    struct text bytes = {0};
    uint64_t count = 0;
    bool good = (list == spec || take_count(spec, &count, error)) &&
                (!list || initialisers_lay_out(plan, parameter, list, &bytes, error));
    if (!list)
        text_char(&bytes, '\0');
    else if (good && list == spec)
        count = bytes.length / element_size(parameter);
    else if (good && bytes.length != element_size(parameter))
        good = fail(error, "wrong count: fill takes one initialiser");
    good = good && adopt_elements(parameter, count, &bytes, plan->device_limit, value, error);
    text_free(&bytes);
    return good;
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
