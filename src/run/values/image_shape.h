/* How an array's shape, slowest axis first, corresponds to an image's size and channels. */
#ifndef CLPROBE_RUN_VALUES_IMAGE_SHAPE_H
#define CLPROBE_RUN_VALUES_IMAGE_SHAPE_H

#include "run/values/value.h"

/* Makes an array an image whose size has that many numbers; 0 leaves those to the shape. The
 * array gives the channels, which must be `channels` if that is above 1. */
bool image_take_shape(struct value *array, size_t axes, size_t channels, struct text *error);
/* For an image with a size and an array's contents. Unless they are fixed, it takes the channels
 * from the array. */
bool image_fit_shape(struct value *image, bool has_channels, struct text *error);
/* Fails if the other, an array or an image, has its rows elsewhere. Axes may be merged. */
bool image_check_shape(const struct value *image, const struct value *other, struct text *error);
/* "640x480" */
void describe_extent(struct text *text, const struct value *image);

#endif
