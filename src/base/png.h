/* Encodes a picture. */
#ifndef CLPROBE_BASE_PNG_H
#define CLPROBE_BASE_PNG_H

#include "base/text.h"

/* Takes three bytes for each pixel, row by row. False if the picture is too large. */
bool png_encode(struct text *png, const unsigned char *rgb, size_t width, size_t height);

#endif
