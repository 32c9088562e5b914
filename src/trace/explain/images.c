/* Creating images. */
#include "trace/explain/failed_call.h"

#include "opencl/decode.h"

enum { AXES = 3 };

/* The image that the application has asked for. */
struct image_request {
    uint64_t flags;
    uint64_t format_address;
    uint32_t type;
    /* The width, the height, and the depth or the number of images. */
    uint64_t extent[AXES];
};

/* The device's limit for each axis of a type of image. The type lacks an axis that has none. */
static const struct image_type {
    uint32_t type;
    const char *limits[AXES];
} image_types[] = {
    {CL_MEM_OBJECT_IMAGE1D, {"CL_DEVICE_IMAGE2D_MAX_WIDTH"}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY,
     {"CL_DEVICE_IMAGE2D_MAX_WIDTH", NULL, "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"}},
    {CL_MEM_OBJECT_IMAGE2D, {"CL_DEVICE_IMAGE2D_MAX_WIDTH", "CL_DEVICE_IMAGE2D_MAX_HEIGHT"}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY,
     {"CL_DEVICE_IMAGE2D_MAX_WIDTH", "CL_DEVICE_IMAGE2D_MAX_HEIGHT",
      "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"}},
    {CL_MEM_OBJECT_IMAGE3D,
     {"CL_DEVICE_IMAGE3D_MAX_WIDTH", "CL_DEVICE_IMAGE3D_MAX_HEIGHT",
      "CL_DEVICE_IMAGE3D_MAX_DEPTH"}},
};

static bool read_image(const struct failed_call *failed, struct image_request *image)
{
    const uint64_t *arguments = from_flags(failed);
    cl_image_desc description;
    *image = (struct image_request){arguments[0],
                                    arguments[1],
                                    concerns(failed, "*3D") ? CL_MEM_OBJECT_IMAGE3D
                                                            : CL_MEM_OBJECT_IMAGE2D,
                                    {arguments[2], arguments[3], arguments[4]}};
    if (concerns(failed, "*[23]D"))
        return true;
    if (!ask_exactly(failed->call, QUESTION(ASK_BYTES, 0, arguments[2], sizeof description),
                     &description, sizeof description))
        return false;
    image->type = description.image_type;
    image->extent[0] = description.image_width;
    image->extent[1] = description.image_height;
    image->extent[2] = image->type == CL_MEM_OBJECT_IMAGE3D ? description.image_depth
                                                            : description.image_array_size;
    return true;
}

static const struct image_type *type_of(const struct image_request *image)
{
    for (size_t i = 0; i < COUNT_OF(image_types); i++)
        if (image_types[i].type == image->type)
            return &image_types[i];
    return NULL;
}

static bool has_no_support(const struct failed_call *failed)
{
    AUTO_NUMBERS devices = context_devices(failed);
    EACH (device, devices.items, devices.count) {
        const js *support = property(device_entry(failed, *device), "CL_DEVICE_IMAGE_SUPPORT");
        if (!js_is_bool(support) || js_as_bool(support))
            return false;
    }
    return devices.count && SAY(failed, "the device has no images (CL_DEVICE_IMAGE_SUPPORT)");
}

static bool has_wrong_extent(const struct failed_call *failed)
{
    struct image_request image;
    const struct image_type *type = read_image(failed, &image) ? type_of(&image) : NULL;
    const char *const nouns[AXES] = {"width", "height",
                                     image.type == CL_MEM_OBJECT_IMAGE3D ? "depth" : "array size"};
    for (size_t i = 0; type && i < AXES; i++)
        if (type->limits[i] && !image.extent[i])
            return SAY(failed, "the image's %s is 0", nouns[i]);
    for (size_t i = 0; type && i < AXES; i++) {
        const uint64_t most = type->limits[i] ? context_limit(failed, type->limits[i]) : UINT64_MAX;
        if (image.extent[i] > most)
            return SAY(failed,
                       "the image's %s is %" PRIu64 ", and the device allows %" PRIu64 " (%s)",
                       nouns[i], image.extent[i], most, type->limits[i]);
    }
    return false;
}

static void say_name(const struct failed_call *failed, const char *before,
                     const struct constant *names, uint64_t value)
{
    AUTO_JS js *name = decode_enum(names, value);
    text_put(failed->hint, before);
    js_join(failed->hint, name, "");
}

/* False if the format is among those offered. */
static bool say_other_orders(const struct failed_call *failed, cl_image_format wanted,
                             const struct text *offered)
{
    bool any = false;
    for (size_t at = 0; at + sizeof wanted <= offered->length; at += sizeof wanted) {
        cl_image_format format;
        memcpy(&format, offered->data + at, sizeof format);
        if (format.image_channel_data_type != wanted.image_channel_data_type)
            continue;
        if (format.image_channel_order == wanted.image_channel_order)
            return false;
        say_name(failed, any ? ", " : "; with that type it has ", channel_order_names,
                 format.image_channel_order);
        any = true;
    }
    return true;
}

static bool has_unsupported_format(const struct failed_call *failed)
{
    const uint64_t accesses =
        CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE;
    struct image_request image;
    cl_image_format format;
    if (!read_image(failed, &image) || !type_of(&image) || !context_is_valid(failed) ||
        !ask_exactly(failed->call, QUESTION(ASK_BYTES, 0, image.format_address, sizeof format),
                     &format, sizeof format))
        return false;
    const uint64_t access = (image.flags & accesses) ? image.flags & accesses : CL_MEM_READ_WRITE;
    AUTO(text_free) struct text offered = {0};
    say_name(failed, "the device lacks the format ", channel_order_names,
             format.image_channel_order);
    say_name(failed, " with ", channel_type_names, format.image_channel_data_type);
    text_put(failed->hint, " for this kind of image and access");
    const struct trace_question formats = {ASK_IMAGE_FORMATS, image.type, failed->arguments[0],
                                           access};
    return ask(failed->call, formats, &offered) && say_other_orders(failed, format, &offered);
}

/* Drivers differ much in their errors here. */
const struct call_rule image_rules[] = {
    {"clCreateImage*",
     {CL_INVALID_OPERATION, CL_INVALID_IMAGE_SIZE, CL_IMAGE_FORMAT_NOT_SUPPORTED},
     has_no_support},
    {"clCreateImage*",
     {CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_BUFFER_SIZE,
      CL_INVALID_OPERATION, CL_INVALID_VALUE},
     has_wrong_extent},
    {"clCreateImage*",
     {CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION,
      CL_INVALID_VALUE},
     has_unsupported_format},
    {0},
};
