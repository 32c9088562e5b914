#include "base/png.h"

#include <limits.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

static void add_bytes(void *png, void *bytes, int length)
{
    text_add(png, bytes, (size_t)length);
}

bool png_encode(struct text *png, const unsigned char *rgb, size_t width, size_t height)
{
    /* The encoder counts in an int, and doubles its buffer as that fills. */
    return width && height && width + 1 <= INT_MAX / 8 / height &&
           stbi_write_png_to_func(add_bytes, png, (int)width, (int)height, 3, rgb, 0);
}
