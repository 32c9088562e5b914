/* The value of an image: its pixel type, its size and its contents. */
#ifndef CLPROBE_RUN_VALUES_IMAGE_H
#define CLPROBE_RUN_VALUES_IMAGE_H

#include "run/values/value.h"

/* Reads a buffer's form into a value that has its type. */
typedef bool contents_parser(const char *spec, const struct value_context *context,
                             struct value *value, struct text *error);

/* Whether a value, less any TYPE that buffers have too, is one for image_parse. */
bool image_is_meant(const char *spec, const struct value_context *context);
/*
 * Reads [NORMALISED_TYPE:][image:[SIZE:]]CONTENTS. Without "image:", what has no size of its own
 * stays VALUE_DATA, which suits an expectation.
 */
bool image_parse(const char *spec, const struct value_context *context,
                 contents_parser *parse_contents, struct value *value, struct text *error);

/* As a TYPE is written: "unorm8x4" or "float2". */
void describe_pixel_type(struct text *text, const struct value *image);

#endif
