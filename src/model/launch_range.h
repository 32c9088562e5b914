/* The global size, the local size or the offset of a launch, or the size of an image. */
#ifndef CLPROBE_MODEL_LAUNCH_RANGE_H
#define CLPROBE_MODEL_LAUNCH_RANGE_H

#include "base/codec.h"

/* Sizes or offsets on up to three axes. */
struct range {
    size_t sizes[3];
    /* 0 if the range is not given. */
    size_t axes;
};

/* An array, or null for a range without axes. */
extern const struct codec range_codec;

/* Reads "64", "4x4" or "4x4x2", and advances the cursor. A size may be 0. */
bool scan_range(const char **cursor, struct range *range);
/* The same for a whole string. */
bool parse_range(const char *spelling, bool may_be_zero, struct range *range);
bool has_empty_axis(const struct range *range);
/* 1 for an axis that the range does not have. */
size_t range_size(const struct range *range, size_t axis);
/* The product of the sizes, which stops at SIZE_MAX. */
size_t range_items(const struct range *range);
/* Such as "16x16". */
void describe_range(struct text *text, const struct range *range);

#endif
