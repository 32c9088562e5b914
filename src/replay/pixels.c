#include "replay/pixels.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#define NAMED(constant) constant, #constant

static const struct {
    unsigned code;
    const char *name;
    const char *channels;
} orders[] = {
    {NAMED(CL_R), "R"},         {NAMED(CL_A), "A"},         {NAMED(CL_RG), "RG"},
    {NAMED(CL_RA), "RA"},       {NAMED(CL_RGB), "RGB"},     {NAMED(CL_RGBA), "RGBA"},
    {NAMED(CL_BGRA), "BGRA"},   {NAMED(CL_ARGB), "ARGB"},   {NAMED(CL_ABGR), "ABGR"},
    {NAMED(CL_INTENSITY), "L"}, {NAMED(CL_LUMINANCE), "L"}, {NAMED(CL_DEPTH), "L"},
    {NAMED(CL_sRGB), "RGB"},    {NAMED(CL_sRGBA), "RGBA"},  {NAMED(CL_sBGRA), "BGRA"},
};

static const struct {
    unsigned code;
    const char *name;
    const char *scalar;
    bool is_normalized;
    unsigned packed_bits[3];
} types[] = {
    {NAMED(CL_SNORM_INT8), "char", true},
    {NAMED(CL_SNORM_INT16), "short", true},
    {NAMED(CL_UNORM_INT8), "uchar", true},
    {NAMED(CL_UNORM_INT16), "ushort", true},
    {NAMED(CL_UNORM_SHORT_565), "ushort", true, {5, 6, 5}},
    {NAMED(CL_UNORM_SHORT_555), "ushort", true, {5, 5, 5}},
    {NAMED(CL_UNORM_INT_101010), "uint", true, {10, 10, 10}},
    {NAMED(CL_SIGNED_INT8), "char"},
    {NAMED(CL_SIGNED_INT16), "short"},
    {NAMED(CL_SIGNED_INT32), "int"},
    {NAMED(CL_UNSIGNED_INT8), "uchar"},
    {NAMED(CL_UNSIGNED_INT16), "ushort"},
    {NAMED(CL_UNSIGNED_INT32), "uint"},
    {NAMED(CL_HALF_FLOAT), "half"},
    {NAMED(CL_FLOAT), "float"},
};

struct pixel_format pixel_format_of(const struct launch_image *image)
{
    struct pixel_format format = {0};
    EACH (order, orders, COUNT_OF(orders)) {
        if (order->code == image->channel_order) {
            format.channels = order->channels;
            format.order_name = order->name;
        }
    }
    EACH (type, types, COUNT_OF(types)) {
        if (type->code != image->channel_type)
            continue;
        format.scalar = data_type_of(type->scalar).scalar;
        format.is_normalized = type->is_normalized;
        format.type_name = type->name;
        memcpy(format.packed_bits, type->packed_bits, sizeof format.packed_bits);
    }
    if (format.packed_bits[0])
        format.channels = "RGB";
    return format;
}

const char *image_type_name(unsigned type)
{
    static const struct {
        unsigned code;
        const char *name;
    } names[] = {
        {NAMED(CL_MEM_OBJECT_IMAGE2D)},       {NAMED(CL_MEM_OBJECT_IMAGE3D)},
        {NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY)}, {NAMED(CL_MEM_OBJECT_IMAGE1D)},
        {NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY)}, {NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER)},
    };
    EACH (known, names, COUNT_OF(names))
        if (known->code == type)
            return known->name;
    return NULL;
}

bool image_has_size(const struct launch_image *image, size_t size)
{
    const struct pixel_format format = pixel_format_of(image);
    const size_t pixels = range_items(&image->extent);
    if (!image_type_name(image->type) || !image->extent.axes || !pixels || size % pixels)
        return false;
    if (!format.scalar || !format.channels)
        return !format.scalar || size / pixels % format.scalar->size == 0;
    return size / pixels ==
           format.scalar->size * (format.packed_bits[0] ? 1 : strlen(format.channels));
}

void pixels_unpack(const struct pixel_format *format, const char *bytes, size_t size,
                   struct text *channels)
{
    for (size_t at = 0; at < size; at += format->scalar->size) {
        uint64_t bits = number_load(format->scalar, bytes + at).magnitude;
        uint16_t pixel[COUNT_OF(format->packed_bits)];
        for (size_t i = COUNT_OF(pixel); i-- > 0; bits >>= format->packed_bits[i])
            pixel[i] = (uint16_t)(bits & ((1U << format->packed_bits[i]) - 1));
        text_add(channels, pixel, sizeof pixel);
    }
}
