#include "run/values/value.h"

bool check_room(uint64_t elements, size_t size, size_t limit, const char *whose, struct text *error)
{
    if (elements <= limit / size)
        return true;
    fail(error, "%llu elements of %zu bytes are more than %s: ", (unsigned long long)elements, size,
         whose);
    text_bytes(error, limit);
    return false;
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
