/* What the files that read a value share. */
#ifndef CLPROBE_RUN_VALUES_PARSE_H
#define CLPROBE_RUN_VALUES_PARSE_H

#include "run/values/value.h"

/* The reading of one value. */
struct value_parser {
    const struct value_context *context;
    struct value *value;
    struct text *error;
    bool for_image;
};

/* Fails if the device cannot hold that many elements or, with `all_held`, this machine cannot. */
bool parser_set_length(const struct value_parser *parser, uint64_t elements, bool all_held);
/* Reads a buffer's contents: numbers, a generator, text or a file. */
bool parse_data(const struct value_parser *parser, const char *spec);

/* Makes an array an image whose size has that many numbers; 0 leaves those to the shape. The
 * array gives the channels, which must be `channels` if that is above 1. */
bool image_take_shape(struct value *array, size_t axes, size_t channels, struct text *error);
/* For an image with a size and an array's contents. Unless the channels are fixed, it takes them
 * from the array. */
bool image_fit_shape(struct value *image, bool has_channels, struct text *error);
/* Whether a value, less any TYPE that buffers have too, is one for parse_image. */
bool image_is_meant(const char *spec, const struct value_context *context);
/* Reads [NORMALISED_TYPE:][image:[SIZE:]]CONTENTS. Without "image:", what has no size of its own
 * stays VALUE_DATA, which suits an expectation. */
bool parse_image(const struct value_parser *parser, const char *spec);

bool npy_is(const struct text *content);
/* Fails if the array is complex and the type is no pair of reals. */
bool npy_check_fit(const struct value *array, struct data_type type, struct text *error);
/* Fails if the array's rows are plainly vectors of another width than the type's. */
bool npy_check_rows(const struct value *array, struct data_type type, struct text *error);

/* Fails, with what the file is and how to convert it. A buffer of bytes may take most files. */
bool check_is_raw(const char *path, const struct text *content, bool for_bytes, struct text *error);
/* Fails if the file is numbers written out as text, unless its name says that it is raw. */
bool check_is_not_numerals(const char *path, const struct text *content, struct text *error);

#endif
