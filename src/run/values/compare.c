#include "run/values/compare.h"

#include "base/js_sequence.h"
#include "base/unicode.h"

#include <math.h>

enum { DIFFERENCES_LISTED = 5, ERROR_DIGITS = 4 };

struct difference {
    size_t index;
    /* Both are infinite where only one of the numbers is finite. */
    double absolute;
    double relative;
};

struct differences {
    size_t count;
    struct difference first[DIFFERENCES_LISTED];
    /* By absolute error, the largest first. */
    struct difference worst[DIFFERENCES_LISTED];
    double largest_relative;
};

static struct difference between_integers(struct number a, struct number b)
{
    const uint64_t larger = a.magnitude > b.magnitude ? a.magnitude : b.magnitude;
    const uint64_t smaller = a.magnitude > b.magnitude ? b.magnitude : a.magnitude;
    const double distance =
        a.negative == b.negative ? (double)(larger - smaller) : (double)larger + (double)smaller;
    return (struct difference){.absolute = distance,
                               .relative = larger ? distance / (double)larger : 0};
}

static struct difference between_reals(double a, double b)
{
    if (isnan(a) && isnan(b))
        return (struct difference){0};
    if (!isfinite(a) || !isfinite(b))
        return (struct difference){.absolute = INFINITY, .relative = INFINITY};
    const double larger = fmax(fabs(a), fabs(b));
    return (struct difference){.absolute = fabs(a - b),
                               .relative = larger > 0 ? fabs(a - b) / larger : 0};
}

/* What two values are compared as. */
struct comparison {
    const struct value *actual;
    const struct value *expected;
    const struct layout *layout;
};

/* One number of each. */
struct pair {
    const struct scalar_type *type;
    const char *actual;
    char expected[sizeof(uint64_t)];
};

static struct pair pair_at(const struct comparison *comparison, size_t index)
{
    const struct layout *layout = comparison->layout;
    const struct text *expected = &comparison->expected->bytes;
    struct pair pair = {.type = layout ? layout->components[index % layout->count].type
                                       : comparison->expected->type.scalar};
    const size_t offset = layout ? index / layout->count * layout->whole.size +
                                       layout->components[index % layout->count].offset
                                 : index * pair.type->size;
    pair.actual = comparison->actual->bytes.data + offset;
    /* The bytes of a fill repeat, and may be fewer than a number's. */
    for (size_t i = 0, at = offset % expected->length; i < pair.type->size; i++) {
        pair.expected[i] = expected->data[at];
        at = at + 1 < expected->length ? at + 1 : 0;
    }
    return pair;
}

static bool agree(const struct scalar_type *type, const char *actual, const char *expected,
                  struct tolerance tolerance, struct difference *difference)
{
    if (memcmp(actual, expected, type->size) == 0)
        return true;
    if (tolerance.relative < 0)
        tolerance.relative = type->size == 2 ? 1e-3 : type->size == 4 ? 1e-6 : 1e-14;
    const struct number found = number_load(type, actual);
    const struct number wanted = number_load(type, expected);
    const bool real = type->number_class == FLOATING_POINT;
    *difference = real ? between_reals(found.real, wanted.real) : between_integers(found, wanted);
    return difference->absolute <= tolerance.absolute ||
           (real && difference->relative <= tolerance.relative);
}

static void take_note(struct differences *all, struct difference difference)
{
    size_t rank = size_min(all->count, DIFFERENCES_LISTED);
    if (rank < DIFFERENCES_LISTED)
        all->first[rank] = difference;
    for (; rank > 0 && difference.absolute > all->worst[rank - 1].absolute; rank--)
        if (rank < DIFFERENCES_LISTED)
            all->worst[rank] = all->worst[rank - 1];
    if (rank < DIFFERENCES_LISTED)
        all->worst[rank] = difference;
    all->largest_relative = fmax(all->largest_relative, difference.relative);
    all->count++;
}

void list_difference(js *list, size_t index, const struct scalar_type *type, const void *actual,
                     const void *expected)
{
    js *element = js_push(list, js_object());
    js_set_uint(element, "index", index);
    js_set(element, "actual", number_to_js(type, actual));
    js_set(element, "expected", number_to_js(type, expected));
}

static js *list_elements(const struct difference *differences, size_t count,
                         const struct comparison *comparison)
{
    const struct layout *layout = comparison->layout;
    js *list = js_array();
    for (size_t i = 0; i < size_min(count, DIFFERENCES_LISTED); i++) {
        const size_t index = differences[i].index;
        const struct pair pair = pair_at(comparison, index);
        list_difference(list, layout ? index / layout->count : index, pair.type, pair.actual,
                        pair.expected);
        if (layout)
            js_set_text(js_at(list, i), "member",
                        layout->components[index % layout->count].path + 1);
    }
    return list;
}

js *value_compare(const struct value *actual, const struct value *expected,
                  const struct layout *layout, struct tolerance tolerance)
{
    const struct comparison comparison = {actual, expected, layout};
    const size_t total =
        layout ? actual->bytes.length / layout->whole.size * layout->count : expected->count;
    struct differences all = {0};
    for (size_t i = 0; i < total; i++) {
        const struct pair pair = pair_at(&comparison, i);
        struct difference difference;
        if (agree(pair.type, pair.actual, pair.expected, tolerance, &difference))
            continue;
        difference.index = i;
        take_note(&all, difference);
    }
    if (!all.count)
        return NULL;
    js *result = js_object();
    js_set_uint(result, "count", all.count);
    js_set_uint(result, "total", total);
    js_set(result, "first", list_elements(all.first, all.count, &comparison));
    js_set(result, "worst", list_elements(all.worst, all.count, &comparison));
    js_set(result, "max_abs_error", js_real(all.worst[0].absolute, ERROR_DIGITS));
    js_set(result, "max_rel_error", js_real(all.largest_relative, ERROR_DIGITS));
    return result;
}

static js *component_to_js(const void *source, size_t index)
{
    const struct value *value = source;
    return number_to_js(value->type.scalar, value_component(value, index));
}

static void release_value(void *source)
{
    value_free(source);
    free(source);
}

js *value_into_js(struct value *value)
{
    struct value *kept = xcalloc(1, sizeof *kept);
    *kept = *value;
    *value = (struct value){0};
    return js_from_sequence(
        (struct js_sequence){kept->count, component_to_js, kept, release_value});
}

struct structures {
    js *numbers;
    struct layout *layout;
};

static js *structure_to_js(const void *source, size_t index)
{
    const struct structures *structures = source;
    const struct value *value = js_as_sequence(structures->numbers)->source;
    return layout_to_js(structures->layout,
                        value->bytes.data + index * structures->layout->whole.size);
}

static void release_structures(void *source)
{
    struct structures *structures = source;
    js_free(structures->numbers);
    layout_free(structures->layout);
    free(structures);
}

js *numbers_as_structures(const js *numbers, struct layout *layout)
{
    const struct value *value = js_as_sequence(numbers)->source;
    struct structures *structures = xcalloc(1, sizeof *structures);
    *structures = (struct structures){js_share(numbers), layout_share(layout)};
    return js_from_sequence((struct js_sequence){value->bytes.length / layout->whole.size,
                                                 structure_to_js, structures, release_structures});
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
