/* Reads [TYPE:]VALUE. */
#include "os/file.h"
#include "run/values/container.h"
#include "run/values/image.h"
#include "run/values/npy.h"
#include "run/values/value.h"

#include <math.h>

enum { ADDRESS_NONE = 0x1130, FILTER_NEAREST = 0x1140 };

struct parse {
    const struct value_context *context;
    struct value *value;
    struct text *error;
    bool for_image;
};

static bool need_type(const struct parse *parse)
{
    if (!parse->value->type.scalar)
        fail(parse->error,
             "its type is not known; put one before the value, as in uint:7 or float:zeros:64");
    return parse->value->type.scalar != NULL;
}

static bool set_length(const struct parse *parse, uint64_t elements, bool all_held)
{
    return value_set_length(parse->value, parse->context, elements, all_held, parse->error);
}

static bool take_length(const struct parse *parse, const char *field, bool all_held)
{
    uint64_t elements = 0;
    if (!parse_quantity(field, &elements))
        return fail(parse->error, "'%s' is not a number of elements", field);
    return set_length(parse, elements, all_held);
}

static bool take_number(const struct parse *parse, const char *field, struct number *number)
{
    return number_parse(field, number) || fail(parse->error, "'%s' is not a number", field);
}

static bool append(const struct parse *parse, struct number number)
{
    const struct scalar_type *type = parse->value->type.scalar;
    if (number_store(type, number, text_extend(&parse->value->bytes, type->size)))
        return true;
    if (number.is_integer)
        return fail(parse->error, "%s%llu is out of range for %s", number.negative ? "-" : "",
                    (unsigned long long)number.magnitude, type->name);
    const bool fractional =
        type->number_class != FLOATING_POINT && floor(number.real) < number.real;
    return fail(parse->error,
                fractional ? "%g is not a whole number, as %s needs" : "%g is out of range for %s",
                number.real, type->name);
}

static bool append_list(const struct parse *parse, const char *list, size_t *count)
{
    bool good = true;
    for (bool more = true; good && more; ++*count) {
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        char *field = xstrndup(list, length);
        struct number number = {0};
        good = take_number(parse, field, &number) && append(parse, number);
        free(field);
        more = list[length] != '\0';
        list += length + more;
    }
    return good;
}

/* For values whose length is known only once they are read. */
static bool adopt_bytes(const struct parse *parse)
{
    const struct value *value = parse->value;
    const size_t components = value->bytes.length / value->type.scalar->size;
    if (value->bytes.length % value->type.scalar->size)
        return fail(parse->error, "%zu bytes are no whole number of %s values", value->bytes.length,
                    value->type.scalar->name);
    if (components % value->type.width)
        return fail(parse->error, "wrong count: %zu number%s, and each %s%zu takes %zu", components,
                    plural(components), value->type.scalar->name, value->type.width,
                    value->type.width);
    return set_length(parse, components / value->type.width, false);
}

static bool parse_fill(const struct parse *parse, const char *length, const char *filler)
{
    struct value *value = parse->value;
    size_t given = 0;
    if (!take_length(parse, length, false) || !append_list(parse, filler, &given))
        return false;
    if (given != 1 && given != value->type.width)
        return fail(parse->error, "wrong count: fill takes one number, or one per component");
    bool good = true;
    while (good && given < value->type.width)
        good = append_list(parse, filler, &given);
    return good;
}

static bool parse_iota(const struct parse *parse, const struct list *fields)
{
    struct number start = number_from_integer(0);
    struct number step = number_from_integer(1);
    if (!take_length(parse, fields->items[1], true) ||
        (fields->count > 2 && !take_number(parse, fields->items[2], &start)) ||
        (fields->count > 3 && !take_number(parse, fields->items[3], &step)))
        return false;
    struct number current = start;
    for (size_t i = 0; i < parse->value->count; i++) {
        if (i && !(start.is_integer && step.is_integer))
            current = (struct number){.real = start.real + (double)i * step.real};
        else if (i && !number_add(&current, step))
            return fail(parse->error, "element %zu is out of range for %s", i,
                        parse->value->type.scalar->name);
        if (!append(parse, current))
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
static bool parse_random(const struct parse *parse, const char *length)
{
    if (!take_length(parse, length, true))
        return false;
    const struct scalar_type *type = parse->value->type.scalar;
    const int fraction_bits = type->size == 2 ? 11 : type->size == 4 ? 24 : 53;
    const uint64_t largest =
        UINT64_MAX >> (64 - 8 * type->size + (type->number_class == SIGNED_INTEGER));
    const uint64_t elements = parse->value->normalized ? UINT64_MAX : value_elements(parse->value);
    uint64_t state = parse->context->seed;
    for (size_t i = 0; i < parse->value->count; i++) {
        const uint64_t bits = next_random(&state);
        if (type->number_class == FLOATING_POINT)
            append(parse, (struct number){.real = ldexp((double)(bits >> (64 - fraction_bits)),
                                                        -fraction_bits)});
        else
            append(parse,
                   number_from_integer(bits % (elements <= largest ? elements : largest + 1)));
    }
    return true;
}

static bool take_npy(const struct parse *parse, const struct text *content)
{
    struct value *value = parse->value;
    struct value array = {0};
    bool good = npy_read(content, &array, parse->error);
    if (good && !value->type.scalar)
        value->type = array.type;
    good = good && npy_check_fit(&array, value->type, parse->error);
    /* An image's shape has rules of its own. */
    good = good && (parse->for_image || parse->context->image_axes ||
                    npy_check_rows(&array, value->type, parse->error));
    value->is_complex = array.is_complex;
    for (size_t i = 0; good && i < array.count; i++)
        good = append(parse, number_load(array.type.scalar, value_component(&array, i)));
    memcpy(value->shape, array.shape, sizeof array.shape);
    value->axes = array.axes;
    value_free(&array);
    return good && adopt_bytes(parse);
}

static bool parse_file(const struct parse *parse, const char *path)
{
    struct value *value = parse->value;
    struct text content = {0};
    struct text reason = {0};
    bool good = file_read(path, parse->context->host_limit, &content, &reason) ||
                fail(parse->error, "cannot read %s: %s", path, text_view(&reason));
    if (good && (npy_is(&content) || ends_with(path, ".npy"))) {
        good = take_npy(parse, &content);
    } else if (good) {
        /* Raw bytes are as the device has them, padding included. */
        value->is_raw = true;
        const bool wide =
            (value->type.scalar ? data_type_size(value->type) : parse->context->structure_size) > 1;
        if (!value->type.scalar)
            value->type = data_type_named("uchar", strlen("uchar"));
        good = check_is_raw(path, &content,
                            data_type_size(value->type) == 1 && !parse->context->image_axes,
                            parse->error) &&
               (!wide || check_is_not_numerals(path, &content, parse->error)) &&
               (content.length % data_type_size(value->type) == 0 ||
                fail(parse->error, "the %zu bytes of %s are no whole number of %zu-byte elements",
                     content.length, path, data_type_size(value->type)));
        value->bytes = value_from_device(value, &content).bytes;
        good = good && adopt_bytes(parse);
    }
    text_free(&content);
    text_free(&reason);
    return good;
}

static bool parse_generator(const struct parse *parse, const char *spec)
{
    struct list fields = {0};
    list_split(&fields, spec, ":");
    const size_t count = contains(spec, "::") || ends_with(spec, ":") ? 0 : fields.count;
    bool good = false;
    if (count == 2 && equal(fields.items[0], "zeros"))
        good = need_type(parse) && parse_fill(parse, fields.items[1], "0");
    else if (count == 3 && equal(fields.items[0], "fill"))
        good = need_type(parse) && parse_fill(parse, fields.items[1], fields.items[2]);
    else if (count >= 2 && count <= 4 && equal(fields.items[0], "iota"))
        good = need_type(parse) && parse_iota(parse, &fields);
    else if (count == 2 && equal(fields.items[0], "random"))
        good = need_type(parse) && parse_random(parse, fields.items[1]);
    else
        fail(parse->error,
             "'%s' is no value; write numbers, zeros:N, fill:N:V, iota:N[:START[:STEP]], random:N, "
             "text:STRING, @FILE, local:BYTES, image:WxH, sampler or null",
             spec);
    list_free(&fields);
    return good;
}

static bool parse_data(const struct parse *parse, const char *spec)
{
    struct value *value = parse->value;
    if (*spec == '@')
        return parse_file(parse, spec + 1);
    if (starts_with(spec, "text:")) {
        if (!value->type.scalar)
            value->type = data_type_named("char", strlen("char"));
        value->is_text = true;
        text_put(&value->bytes, spec + strlen("text:"));
        return (value->type.scalar->size == 1 ||
                fail(parse->error, "text needs char or uchar elements, not %s",
                     value->type.scalar->name)) &&
               adopt_bytes(parse);
    }
    if (strchr(spec, ':') || has_word("zeros fill iota random text local image", spec))
        return parse_generator(parse, spec);
    size_t given = 0;
    value->is_list = true;
    return need_type(parse) && append_list(parse, spec, &given) && adopt_bytes(parse);
}

static bool parse_contents(const char *spec, const struct value_context *context,
                           struct value *value, struct text *error)
{
    return parse_data(&(struct parse){context, value, error, .for_image = true}, spec);
}

static bool parse_sampler(const struct parse *parse, const char *spec)
{
    /* In the order of OpenCL's constants. */
    static const char *const modes[] = {"none", "clamp_to_edge", "clamp", "repeat",
                                        "mirrored_repeat"};
    struct value *value = parse->value;
    *value = (struct value){
        .kind = VALUE_SAMPLER, .addressing = ADDRESS_NONE + 1, .filter = FILTER_NEAREST};
    struct list words = {0};
    list_split(&words, spec, ":,");
    for (size_t i = 0; i < words.count && !parse->error->length; i++) {
        unsigned mode = 0;
        while (mode < COUNT_OF(modes) && !equal(modes[mode], words.items[i]))
            mode++;
        if (mode < COUNT_OF(modes))
            value->addressing = ADDRESS_NONE + mode;
        else if (has_word("nearest linear", words.items[i]))
            value->filter = FILTER_NEAREST + (unsigned)equal(words.items[i], "linear");
        else if (equal(words.items[i], "normalized"))
            value->normalized = true;
        else
            fail(parse->error,
                 "a sampler takes normalized, nearest, linear, none, clamp, clamp_to_edge, repeat "
                 "and mirrored_repeat, not '%s'",
                 words.items[i]);
    }
    list_free(&words);
    return !parse->error->length;
}

bool value_parse(const char *spec, const struct value_context *context, struct value *value,
                 struct text *error)
{
    const struct parse parse = {context, value, error};
    const size_t first = strcspn(spec, ":");
    const struct data_type named =
        spec[first] ? data_type_named(spec, first) : (struct data_type){0};
    *value = (struct value){.type = named.scalar ? named : context->type};
    spec += named.scalar ? first + 1 : 0;

    if (equal(spec, "null")) {
        value->kind = VALUE_NULL;
        return true;
    }
    if (starts_with(spec, "local:")) {
        uint64_t bytes = 0;
        value->kind = VALUE_LOCAL;
        if (!parse_quantity(spec + strlen("local:"), &bytes) || !bytes || bytes > UINT32_MAX)
            return fail(error, "write local memory as local:BYTES, from 1 byte to 4 GiB");
        value->count = (size_t)bytes;
        return true;
    }
    if (equal(spec, "sampler") || starts_with(spec, "sampler:"))
        return parse_sampler(&parse, spec + strlen("sampler"));
    if (image_is_meant(spec, context))
        return image_parse(spec, context, parse_contents, value, error);
    return parse_data(&parse, spec);
}
