/* Reads the contents of a buffer or an image. */
#include "os/file.h"
#include "run/values/parse.h"

#include <math.h>

bool parser_set_length(const struct value_parser *parser, uint64_t elements, bool all_held)
{
    struct value *value = parser->value;
    const struct value_context *context = parser->context;
    const size_t size = data_type_size(value->type);
    if (!elements)
        return fail(parser->error, "it needs at least one element");
    if (!check_room(elements, size, context->device_limit, "the device can allocate",
                    parser->error) ||
        (all_held && !check_room(elements, size, context->host_limit,
                                 "fits in this machine's memory", parser->error)))
        return false;
    value->count = (size_t)elements * value->type.width;
    return true;
}

static bool need_type(const struct value_parser *parser)
{
    if (!parser->value->type.scalar)
        fail(parser->error,
             "its type is not known; put one before the value, as in uint:7 or float:zeros:64");
    return parser->value->type.scalar != NULL;
}

static bool take_length(const struct value_parser *parser, const char *field, bool all_held)
{
    uint64_t elements = 0;
    if (!parse_quantity(field, &elements))
        return fail(parser->error, "'%s' is not a number of elements", field);
    return parser_set_length(parser, elements, all_held);
}

static bool take_number(const struct value_parser *parser, const char *field, struct number *number)
{
    return number_parse(field, number) || fail(parser->error, "'%s' is not a number", field);
}

static bool append(const struct value_parser *parser, struct number number)
{
    const struct scalar_type *type = parser->value->type.scalar;
    if (number_store(type, number, text_extend(&parser->value->bytes, type->size)))
        return true;
    if (number.is_integer)
        return fail(parser->error, "%s%llu is out of range for %s", number.negative ? "-" : "",
                    (unsigned long long)number.magnitude, type->name);
    const bool fractional =
        type->number_class != FLOATING_POINT && floor(number.real) < number.real;
    return fail(parser->error,
                fractional ? "%g is not a whole number, as %s needs" : "%g is out of range for %s",
                number.real, type->name);
}

static bool append_list(const struct value_parser *parser, const char *list, size_t *count)
{
    for (bool more = true; more; ++*count) {
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        AUTO_FREE char *field = xstrndup(list, length);
        struct number number = {0};
        if (!take_number(parser, field, &number) || !append(parser, number))
            return false;
        more = list[length] != '\0';
        list += length + more;
    }
    return true;
}

/* For values whose length is known only once they are read. */
static bool adopt_bytes(const struct value_parser *parser)
{
    const struct value *value = parser->value;
    const size_t components = value->bytes.length / value->type.scalar->size;
    if (value->bytes.length % value->type.scalar->size)
        return fail(parser->error, "%zu bytes are no whole number of %s values",
                    value->bytes.length, value->type.scalar->name);
    if (components % value->type.width)
        return fail(parser->error, "wrong count: %zu number%s, and each %s%zu takes %zu",
                    components, plural(components), value->type.scalar->name, value->type.width,
                    value->type.width);
    return parser_set_length(parser, components / value->type.width, false);
}

static bool parse_fill(const struct value_parser *parser, const char *length, const char *filler)
{
    struct value *value = parser->value;
    size_t given = 0;
    if (!take_length(parser, length, false) || !append_list(parser, filler, &given))
        return false;
    if (given != 1 && given != value->type.width)
        return fail(parser->error, "wrong count: fill takes one number, or one per component");
    bool good = true;
    while (good && given < value->type.width)
        good = append_list(parser, filler, &given);
    return good;
}

static bool parse_iota(const struct value_parser *parser, const struct list *fields)
{
    struct number start = number_from_integer(0);
    struct number step = number_from_integer(1);
    if (!take_length(parser, fields->items[1], true) ||
        (fields->count > 2 && !take_number(parser, fields->items[2], &start)) ||
        (fields->count > 3 && !take_number(parser, fields->items[3], &step)))
        return false;
    struct number current = start;
    for (size_t i = 0; i < parser->value->count; i++) {
        if (i && !(start.is_integer && step.is_integer))
            current = (struct number){.real = start.real + (double)i * step.real};
        else if (i && !number_add(&current, step))
            return fail(parser->error, "element %zu is out of range for %s", i,
                        parser->value->type.scalar->name);
        if (!append(parser, current))
            return false;
    }
    return true;
}

/* SplitMix64, so that a seed gives the same numbers on every machine. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/* Reals lie in [0, 1). Integers lie below the length, so that they are safe as indices. */
static bool parse_random(const struct value_parser *parser, const char *length)
{
    if (!take_length(parser, length, true))
        return false;
    const struct scalar_type *type = parser->value->type.scalar;
    const int fraction_bits = type->size == 2 ? 11 : type->size == 4 ? 24 : 53;
    const uint64_t largest = largest_integer(type);
    const uint64_t elements =
        parser->value->normalized ? UINT64_MAX : value_elements(parser->value);
    uint64_t state = parser->context->seed;
    for (size_t i = 0; i < parser->value->count; i++) {
        const uint64_t bits = next_random(&state);
        if (type->number_class == FLOATING_POINT)
            append(parser, (struct number){.real = ldexp((double)(bits >> (64 - fraction_bits)),
                                                         -fraction_bits)});
        else
            append(parser,
                   number_from_integer(bits % (elements <= largest ? elements : largest + 1)));
    }
    return true;
}

static bool take_npy(const struct value_parser *parser, const struct text *content)
{
    struct value *value = parser->value;
    AUTO(value_free) struct value array = {0};
    if (!npy_read(content, &array, parser->error))
        return false;
    if (!value->type.scalar)
        value->type = array.type;
    /* An image's shape has rules of its own. */
    const bool is_image = parser->for_image || parser->context->image_axes;
    if (!npy_check_fit(&array, value->type, parser->error) ||
        !(is_image || npy_check_rows(&array, value->type, parser->error)))
        return false;
    value->is_complex = array.is_complex;
    memcpy(value->shape, array.shape, sizeof array.shape);
    value->axes = array.axes;
    for (size_t i = 0; i < array.count; i++)
        if (!append(parser, number_load(array.type.scalar, value_component(&array, i))))
            return false;
    return adopt_bytes(parser);
}

static bool parse_file(const struct value_parser *parser, const char *path)
{
    struct value *value = parser->value;
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text reason = {0};
    if (!file_read(path, parser->context->host_limit, &content, &reason))
        return fail(parser->error, "cannot read %s: %s", path, text_view(&reason));
    if (npy_is(&content) || is_named_as_array(path))
        return take_npy(parser, &content);
    /* Raw bytes are as the device has them, padding included. */
    value->is_raw = true;
    const bool wide =
        (value->type.scalar ? data_type_size(value->type) : parser->context->structure_size) > 1;
    if (!value->type.scalar)
        value->type = data_type_of("uchar");
    const size_t size = data_type_size(value->type);
    if (!check_is_raw(path, &content, size == 1 && !parser->context->image_axes, parser->error) ||
        (wide && !check_is_not_numerals(path, &content, parser->error)))
        return false;
    if (content.length % size)
        return fail(parser->error, "the %zu bytes of %s are no whole number of %zu-byte elements",
                    content.length, path, size);
    value->bytes = value_from_device(value, &content).bytes;
    return adopt_bytes(parser);
}

static bool parse_generator(const struct value_parser *parser, const char *spec)
{
    AUTO(list_free) struct list fields = {0};
    list_split(&fields, spec, ":");
    const size_t count = contains(spec, "::") || ends_with(spec, ":") ? 0 : fields.count;
    if (count == 2 && equal(fields.items[0], "zeros"))
        return need_type(parser) && parse_fill(parser, fields.items[1], "0");
    if (count == 3 && equal(fields.items[0], "fill"))
        return need_type(parser) && parse_fill(parser, fields.items[1], fields.items[2]);
    if (count >= 2 && count <= 4 && equal(fields.items[0], "iota"))
        return need_type(parser) && parse_iota(parser, &fields);
    if (count == 2 && equal(fields.items[0], "random"))
        return need_type(parser) && parse_random(parser, fields.items[1]);
    return fail(
        parser->error,
        "'%s' is no value; write numbers, zeros:N, fill:N:V, iota:N[:START[:STEP]], random:N, "
        "text:STRING, @FILE, local:BYTES, image:WxH, sampler or null",
        spec);
}

bool parse_data(const struct value_parser *parser, const char *spec)
{
    struct value *value = parser->value;
    if (*spec == '@')
        return parse_file(parser, spec + 1);
    if (starts_with(spec, "text:")) {
        if (!value->type.scalar)
            value->type = data_type_of("char");
        value->is_text = true;
        text_put(&value->bytes, spec + strlen("text:"));
        return (value->type.scalar->size == 1 ||
                fail(parser->error, "text needs char or uchar elements, not %s",
                     value->type.scalar->name)) &&
               adopt_bytes(parser);
    }
    if (strchr(spec, ':') || has_word("zeros fill iota random text local image", spec))
        return parse_generator(parser, spec);
    size_t given = 0;
    value->is_list = true;
    return need_type(parser) && append_list(parser, spec, &given) && adopt_bytes(parser);
}
