/* How an array's shape corresponds to an image's size and channels. */
#include "run/values/parse.h"

/* The lengths of the axes, slowest first. */
struct array_shape {
    size_t lengths[MOST_AXES + 1];
    size_t axes;
};

/* The parts of a complex number count as the last axis. */
static struct array_shape shape_of_array(const struct value *array)
{
    struct array_shape shape = {.axes = array->axes};
    memcpy(shape.lengths, array->shape, sizeof array->shape);
    if (array->is_complex)
        shape.lengths[shape.axes++] = 2;
    return shape;
}

static struct array_shape shape_of_image(const struct value *image)
{
    struct array_shape shape = {0};
    for (size_t i = image->extent.axes; i--;)
        shape.lengths[shape.axes++] = image->extent.sizes[i];
    if (image->type.width > 1)
        shape.lengths[shape.axes++] = image->type.width;
    return shape;
}

static void describe_shape(struct text *text, const struct array_shape *shape)
{
    for (size_t i = 0; i < shape->axes; i++)
        text_format(text, "%s%zu", i ? ", " : "(", shape->lengths[i]);
    text_put(text, shape->axes == 1 ? ",)" : ")");
}

static void begin_refusal(struct text *error, const struct array_shape *shape)
{
    text_put(error, "the array's shape is ");
    describe_shape(error, shape);
}

static bool check_channels(const struct array_shape *shape, size_t channels, struct text *error)
{
    if (channels == 1 || channels == 2 || channels == 4)
        return true;
    begin_refusal(error, shape);
    return fail(error, ", and a pixel has 1, 2 or 4 channels, not %zu%s", channels,
                channels == 3 ? "; add a fourth, as numpy.insert(a, 3, ALPHA, axis=-1) does" : "");
}

/* Where only the array can say, a short last axis of three or more holds the channels. */
static size_t guess_axes(const struct array_shape *shape, size_t channels)
{
    const bool has_channels =
        channels > 1 || (shape->axes > 2 && shape->lengths[shape->axes - 1] <= 4);
    return size_max(1, size_min(3, shape->axes - has_channels));
}

bool image_take_shape(struct value *array, size_t axes, size_t channels, struct text *error)
{
    static const char *const names[] = {"", "width", "height, width", "depth, height, width"};
    const struct array_shape shape = shape_of_array(array);
    axes = axes ? size_min(3, axes) : guess_axes(&shape, channels);
    if (shape.axes != axes && shape.axes != axes + 1) {
        begin_refusal(error, &shape);
        return fail(error, ", and this image needs (%s) or (%s, channels)", names[axes],
                    names[axes]);
    }
    const size_t found = shape.axes > axes ? shape.lengths[axes] : 1;
    if (!check_channels(&shape, found, error))
        return false;
    if (channels > 1 && found != channels) {
        begin_refusal(error, &shape);
        return fail(error, ", so a pixel has %zu channel%s, and the type has %zu", found,
                    plural(found), channels);
    }
    array->kind = VALUE_IMAGE;
    array->type.width = found;
    array->extent.axes = axes;
    for (size_t i = 0; i < axes; i++)
        array->extent.sizes[i] = shape.lengths[axes - 1 - i];
    return true;
}

/* Whether `coarse` is `fine` with neighbouring axes merged, or with axes of 1 added. */
static bool is_merged_from(const struct array_shape *coarse, const struct array_shape *fine)
{
    size_t next = 0;
    for (size_t i = 0; i < coarse->axes; i++) {
        size_t length = 1;
        while (length < coarse->lengths[i] && next < fine->axes)
            length *= fine->lengths[next++];
        if (length != coarse->lengths[i])
            return false;
    }
    while (next < fine->axes && fine->lengths[next] == 1)
        next++;
    return next == fine->axes;
}

static bool check_against(const struct value *image, const struct array_shape *shape,
                          struct text *error)
{
    const struct array_shape wanted = shape_of_image(image);
    if (is_merged_from(shape, &wanted))
        return true;
    begin_refusal(error, shape);
    text_put(error, ", and an image of ");
    describe_range(error, &image->extent);
    fail(error, " with %zu channel%s needs ", image->type.width, plural(image->type.width));
    describe_shape(error, &wanted);
    return false;
}

bool image_fit_shape(struct value *image, bool has_channels, struct text *error)
{
    const struct array_shape shape = shape_of_array(image);
    const size_t axes = image->extent.axes;
    if (!has_channels && shape.axes == axes + 1) {
        if (!check_channels(&shape, shape.lengths[axes], error))
            return false;
        image->type.width = shape.lengths[axes];
    } else if (!has_channels && image->count == range_items(&image->extent)) {
        image->type.width = 1;
    }
    return check_against(image, &shape, error);
}

bool image_check_shape(const struct value *image, const struct value *other, struct text *error)
{
    /* Packed pixels, such as one uint for four bytes, are compared by their count alone. */
    if (other->type.scalar->size != image->type.scalar->size ||
        (!other->axes && other->kind != VALUE_IMAGE))
        return true;
    const struct array_shape shape = other->axes ? shape_of_array(other) : shape_of_image(other);
    return check_against(image, &shape, error);
}
