/* Reads the value of an image: its pixel type, its size and its contents. */
#include "run/values/parse.h"

#define SIZE_ADVICE                                                                            \
    "write an image as image:W, image:WxH or image:WxHxD, with :CONTENTS after it if wanted, " \
    "or as image:@FILE.npy"

void describe_pixel_type(struct text *text, const struct value *image)
{
    const struct data_type type = image->type;
    if (!image->normalized) {
        describe_data_type(text, type);
        return;
    }
    text_format(text, "%cnorm%zu", type.scalar->number_class == SIGNED_INTEGER ? 's' : 'u',
                8 * type.scalar->size);
    if (type.width > 1)
        text_format(text, "x%zu", type.width);
}

static bool is_normalized_type(const char *spec)
{
    return starts_with(spec, "unorm") || starts_with(spec, "snorm");
}

bool image_is_meant(const char *spec, const struct value_context *context)
{
    return starts_with(spec, "image:") || is_normalized_type(spec) ||
           (*spec == '@' && context->image_axes && !context->type.scalar);
}

static bool take_normalized_type(const char **spec, struct value *value, struct text *error)
{
    const char *cursor = *spec + strlen("unorm");
    uint64_t bits = 0;
    uint64_t channels = 1;
    bool good = scan_unsigned(&cursor, &bits) && (bits == 8 || bits == 16);
    if (good && *cursor == 'x') {
        cursor++;
        good = scan_unsigned(&cursor, &channels) && (channels == 2 || channels == 4);
    }
    if (!good || *cursor != ':')
        return fail(error, "a normalised pixel type is unorm8, unorm16, snorm8 or snorm16, alone "
                           "or with x2 or x4, as in unorm8x4:image:WxH");
    value->type = (struct data_type){
        scalar_type_of(**spec == 's' ? SIGNED_INTEGER : UNSIGNED_INTEGER, (size_t)bits / 8),
        (size_t)channels};
    value->normalized = true;
    *spec = cursor + 1;
    return true;
}

/* The 32-bit type that the kernel's calls work in. */
static const struct scalar_type *working_type(enum pixel_class pixels)
{
    return scalar_type_of(pixels == PIXELS_SIGNED     ? SIGNED_INTEGER
                          : pixels == PIXELS_UNSIGNED ? UNSIGNED_INTEGER
                                                      : FLOATING_POINT,
                          4);
}

static bool check_pixel(struct data_type type, struct text *error)
{
    return (type.width != 3 && type.width <= 4 && type.scalar->size < 8) ||
           fail(error, "a pixel has 1, 2 or 4 channels of at most 32 bits");
}

static bool convert(struct value *value, const struct scalar_type *type, struct text *error)
{
    struct text bytes = {0};
    bool good = true;
    for (size_t i = 0; good && i < value->count; i++) {
        const struct number number = number_load(value->type.scalar, value_component(value, i));
        good = number_store(type, number, text_extend(&bytes, type->size)) ||
               fail(error, "%g in the array does not fit a channel of type %s", number.real,
                    type->name);
    }
    value_free(value);
    value->bytes = bytes;
    value->type.scalar = type;
    return good;
}

/* An array's own type is kept where an image can have it. */
static bool choose_channel_type(struct value *value, enum pixel_class pixels, struct text *error)
{
    const struct scalar_type *type = value->type.scalar;
    if (type->number_class == FLOATING_POINT)
        return type->size < 8 || convert(value, working_type(PIXELS_REAL), error);
    if (type->size >= 4)
        return convert(value, pixels ? working_type(pixels) : scalar_type_of(type->number_class, 4),
                       error);
    value->normalized = pixels != PIXELS_SIGNED && pixels != PIXELS_UNSIGNED;
    if (pixels)
        return true;
    fail(error, "clprobe cannot tell what the kernel takes these pixels for; write ");
    describe_pixel_type(error, value);
    return fail(error, ":@FILE for reals (read_imagef), or %s:@FILE for integers", type->name);
}

static bool parse_pixels(const struct value_parser *parser, const char *contents)
{
    if (parse_data(parser, contents))
        return true;
    if (parser->value->normalized && contains(parser->error->data, "whole number, as"))
        text_put(parser->error, "; normalised channels are given as the integers that are stored");
    return false;
}

/* The size comes from an array, and so do the channels unless the type has several. */
static bool parse_unsized(const struct value_parser *parser, const char *spec, bool may_stay_data)
{
    struct value *value = parser->value;
    const struct value_context *context = parser->context;
    const struct data_type named = value->type;
    if (*spec != '@' && !may_stay_data)
        return fail(parser->error, SIZE_ADVICE);
    if (*spec == '@' && named.scalar && named.width != 2)
        value->type.width = 1;
    if (!parse_pixels(parser, spec))
        return false;
    if (may_stay_data && value->axes < context->image_axes)
        return true;
    if (!value->axes)
        return fail(parser->error, "only an .npy array has a shape; write image:WxH:%s", spec);
    return image_take_shape(value, context->image_axes, named.width, parser->error) &&
           (named.scalar || choose_channel_type(value, context->pixels, parser->error)) &&
           check_pixel(value->type, parser->error) &&
           parser_set_length(parser, value_elements(value), true);
}

static bool parse_sized(const struct value_parser *parser, const char *spec)
{
    struct value *value = parser->value;
    const struct value_context *context = parser->context;
    struct text *error = parser->error;
    if (!scan_range(&spec, &value->extent) || (*spec && *spec != ':'))
        return fail(error, SIZE_ADVICE);
    const bool has_channels = value->type.width > 1;
    if (!value->type.scalar)
        value->type = (struct data_type){working_type(context->pixels), 4};
    const size_t width = value->type.width;
    const size_t pixels = has_empty_axis(&value->extent) ? 0 : range_items(&value->extent);
    if (!check_pixel(value->type, error) || !parser_set_length(parser, pixels, true))
        return false;
    AUTO_FREE char *contents =
        *spec ? xstrdup(spec + 1)
              : xformat("%s:%zu", context->random_pixels ? "random" : "zeros", pixels);
    /* An array is read number by number, so that its shape can be judged whole. */
    if (*contents == '@' && width != 2)
        value->type.width = 1;
    const bool good = parse_pixels(parser, contents);
    value->kind = VALUE_IMAGE;
    value->type.width = width;
    if (!good || (value->axes && !image_fit_shape(value, has_channels, error)))
        return false;
    return value->count == pixels * value->type.width ||
           fail(error,
                "wrong count: the image has %zu pixel%s of %zu channel%s, and its contents %zu "
                "number%s",
                pixels, plural(pixels), value->type.width, plural(value->type.width), value->count,
                plural(value->count));
}

bool parse_image(const struct value_parser *parser, const char *spec)
{
    if (is_normalized_type(spec) && !take_normalized_type(&spec, parser->value, parser->error))
        return false;
    if (!starts_with(spec, "image:"))
        return parse_unsized(parser, spec, parser->context->image_axes > 0);
    spec += strlen("image:");
    return *spec == '@' ? parse_unsized(parser, spec, false) : parse_sized(parser, spec);
}
