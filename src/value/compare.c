#include "value/compare.h"

#include "util/unicode.h"

#include <math.h>

enum { DIFFERENCES_LISTED = 5 };

static bool agree(const struct scalar_type *type, const char *actual, const char *expected,
                  double tolerance)
{
    if (memcmp(actual, expected, type->size) == 0)
        return true;
    if (type->number_class != FLOATING_POINT)
        return false;
    const double found = number_load(type, actual).real;
    const double wanted = number_load(type, expected).real;
    if (!isfinite(found) || !isfinite(wanted))
        return isnan(found) && isnan(wanted);
    return fabs(found - wanted) <= tolerance * fmax(fabs(found), fabs(wanted));
}

js *value_compare(const struct value *actual, const struct value *expected, double tolerance)
{
    const struct scalar_type *type = expected->type.scalar;
    if (tolerance < 0)
        tolerance = type->size == 2 ? 1e-3 : type->size == 4 ? 1e-6 : 1e-14;
    js *first = js_array();
    size_t count = 0;
    for (size_t i = 0; i < expected->count; i++) {
        const char *found = actual->bytes.data + i * type->size;
        if (agree(type, found, value_component(expected, i), tolerance) ||
            ++count > DIFFERENCES_LISTED)
            continue;
        js *difference = js_push(first, js_object());
        js_set_uint(difference, "index", i);
        js_set(difference, "actual", number_to_js(type, found));
        js_set(difference, "expected", number_to_js(type, value_component(expected, i)));
    }
    if (!count) {
        js_free(first);
        return NULL;
    }
    js *result = js_object();
    js_set_uint(result, "count", count);
    js_set_uint(result, "total", expected->count);
    js_set(result, "first", first);
    return result;
}

js *value_to_js(const struct value *value)
{
    js *array = js_array();
    for (size_t i = 0; i < value->count; i++)
        js_push(array, number_to_js(value->type.scalar, value_component(value, i)));
    return array;
}

js *value_to_text(const struct value *value)
{
    const char *bytes = text_view(&value->bytes);
    size_t length = value->bytes.length;
    while (length && !bytes[length - 1])
        length--;
    bool printable = length && equal(value->type.scalar->name, "char") && value->type.width == 1 &&
                     utf8_valid(bytes, length);
    for (size_t i = 0; printable && i < length; i++)
        printable = ((unsigned char)bytes[i] >= ' ' && bytes[i] != 0x7F) || bytes[i] == '\n' ||
                    bytes[i] == '\t';
    /* A string would end at a NUL, and hide what follows. */
    return printable || (value->is_text && strlen(bytes) == length) ? js_string(bytes) : NULL;
}
