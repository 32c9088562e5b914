#include "run/values/value.h"

static bool check_size(const struct value *value, uint64_t elements, size_t limit,
                       const char *whose, struct text *error)
{
    if (!elements)
        return fail(error, "it needs at least one element");
    if (elements <= limit / data_type_size(value->type))
        return true;
    fail(error, "%llu elements of %zu bytes are more than %s: ", (unsigned long long)elements,
         data_type_size(value->type), whose);
    text_bytes(error, limit);
    return false;
}

bool value_set_length(struct value *value, const struct value_context *context, uint64_t elements,
                      bool all_held, struct text *error)
{
    if (!check_size(value, elements, context->device_limit, "the device can allocate", error) ||
        (all_held &&
         !check_size(value, elements, context->host_limit, "fits in this machine's memory", error)))
        return false;
    value->count = (size_t)elements * value->type.width;
    return true;
}

size_t value_elements(const struct value *value)
{
    return value->count / size_max(1, value->type.width);
}

size_t device_bytes(const struct value *value)
{
    return value_elements(value) * data_type_size(value->type);
}

const char *value_component(const struct value *value, size_t index)
{
    return value->bytes.data + index * value->type.scalar->size % value->bytes.length;
}

void value_pad(const struct value *value, struct text *padded)
{
    const size_t packed = value->type.scalar->size * value->type.width;
    const size_t stride = data_type_size(value->type);
    if (packed == stride) {
        text_add(padded, value->bytes.data, value->bytes.length);
        return;
    }
    for (size_t at = 0; at < value->bytes.length; at += packed)
        memcpy(memset(text_extend(padded, stride), 0, stride), value->bytes.data + at, packed);
}

struct value value_from_device(const struct value *model, struct text *padded)
{
    const size_t packed = model->type.scalar->size * model->type.width;
    const size_t stride = data_type_size(model->type);
    const size_t elements = padded->length / stride;
    for (size_t i = 0; packed != stride && i < elements; i++)
        memmove(padded->data + i * packed, padded->data + i * stride, packed);
    text_truncate(padded, elements * packed);
    struct value value = *model;
    value.bytes = *padded;
    *padded = (struct text){0};
    return value;
}

void value_free(struct value *value)
{
    text_free(&value->bytes);
}
