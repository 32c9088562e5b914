/* What the bytes of a recorded image stand for. */
#ifndef CLPROBE_REPLAY_PIXELS_H
#define CLPROBE_REPLAY_PIXELS_H

#include "model/launch.h"
#include "opencl/number.h"

/* How an image stores a pixel. */
struct pixel_format {
    /* A channel's type, or for packed channels that of the whole; NULL for a vendor's format. */
    const struct scalar_type *scalar;
    /* A letter for each stored channel, as in "BGRA". L is a grey value, and x padding. */
    const char *channels;
    /* The bits of red, green and blue if they share one integer, from its high end; else zeros. */
    unsigned packed_bits[3];
    bool is_normalized;
    /* OpenCL's names, or NULL. */
    const char *order_name;
    const char *type_name;
};

struct pixel_format pixel_format_of(const struct launch_image *image);
/* Whether the image is of a known type, and takes so many bytes. */
bool image_has_size(const struct launch_image *image, size_t size);
/* Such as "CL_MEM_OBJECT_IMAGE2D", or NULL for a type that is no image's. */
const char *image_type_name(unsigned type);
/* Adds three ushorts for each of the packed pixels. */
void pixels_unpack(const struct pixel_format *format, const char *bytes, size_t size,
                   struct text *channels);

#endif
