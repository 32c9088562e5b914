#include "model/launch_range.h"

bool scan_range(const char **cursor, struct range *range)
{
    for (*range = (struct range){0}; range->axes < COUNT_OF(range->sizes); ++*cursor) {
        uint64_t number = 0;
        if (!scan_unsigned(cursor, &number) || number > SIZE_MAX)
            return false;
        range->sizes[range->axes++] = (size_t)number;
        if (**cursor != 'x' && **cursor != ',')
            return true;
    }
    return false;
}

bool has_empty_axis(const struct range *range)
{
    return !range_size(range, 0) || !range_size(range, 1) || !range_size(range, 2);
}

bool parse_range(const char *spelling, bool may_be_zero, struct range *range)
{
    return scan_range(&spelling, range) && !*spelling && (may_be_zero || !has_empty_axis(range));
}

void describe_range(struct text *text, const struct range *range)
{
    for (size_t i = 0; i < range->axes; i++)
        text_format(text, "%s%zu", i ? "x" : "", range->sizes[i]);
}

size_t range_items(const struct range *range)
{
    size_t items = 1;
    for (size_t i = 0; i < range->axes; i++)
        items =
            range->sizes[i] > SIZE_MAX / items ? SIZE_MAX : items * size_max(1, range->sizes[i]);
    return items;
}

static js *encode_range(const void *value)
{
    const struct range *range = value;
    js *sizes = range->axes ? js_array() : NULL;
    for (size_t i = 0; i < range->axes; i++)
        js_push(sizes, js_uint(range->sizes[i]));
    return sizes;
}

static void decode_range(void *value, const js *json)
{
    struct range *range = value;
    for (; range->axes < COUNT_OF(range->sizes) && js_at(json, range->axes); range->axes++)
        range->sizes[range->axes] = js_size_at(json, range->axes, 0);
}

const struct codec range_codec = {sizeof(struct range), .encode = encode_range, decode_range};

size_t range_size(const struct range *range, size_t axis)
{
    return axis < range->axes ? range->sizes[axis] : 1;
}
