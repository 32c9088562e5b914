#include "run/image.h"

#include "opencl/decode.h"
#include "run/plan/parameter.h"

static uint64_t constant_named(const struct constant *names, js *name)
{
    const uint64_t value = encode_names(names, name);
    js_free(name);
    return value;
}

static js *channel_type_name(const struct value *image)
{
    const struct scalar_type *type = image->type.scalar;
    const bool is_unsigned = type->number_class == UNSIGNED_INTEGER;
    if (type->number_class == FLOATING_POINT)
        return js_string(type->size == 2 ? "CL_HALF_FLOAT" : "CL_FLOAT");
    if (image->normalized)
        return js_format("CL_%cNORM_INT%zu", is_unsigned ? 'U' : 'S', 8 * type->size);
    return js_format("CL_%sSIGNED_INT%zu", is_unsigned ? "UN" : "", 8 * type->size);
}

void describe_image(js *argument, const struct parameter *parameter)
{
    enum { READ_WRITE = 1, WRITE_ONLY = 2, READ_ONLY = 4 };
    static const struct constant kinds[] = {
        {0x10F1, "image2d_t"},
        {0x10F2, "image3d_t"},
        {0x10F3, "image2d_array_t"},
        {0x10F4, "image1d_t"},
        {0x10F5, "image1d_array_t"},
        {0x10F6, "image1d_buffer_t"},
        {0},
    };
    const struct data_type type = parameter->value.type;
    const uint64_t declared = constant_named(kinds, js_string(parameter->declaration->type));
    js_set_uint(argument, "image_type",
                declared ? declared
                         : constant_named(kinds, js_format("image%zud_t", image_axes(parameter))));
    js_set_uint(argument, "channel_order",
                constant_named(channel_order_names, js_format("CL_%.*s", (int)type.width, "RGBA")));
    js_set_uint(argument, "channel_type",
                constant_named(channel_type_names, channel_type_name(&parameter->value)));
    js_set_uint(argument, "flags",
                parameter->read_only                                  ? READ_ONLY
                : equal(parameter->declaration->access, "write_only") ? WRITE_ONLY
                                                                      : READ_WRITE);
    js *extent = js_set(argument, "extent", js_array());
    for (size_t i = 0; i < 3; i++)
        js_push(extent, js_uint(size_max(1, parameter->value.extent[i])));
}
