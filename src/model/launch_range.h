/* The global size, the local size or the offset of a launch. */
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

/* Reads "64", "4x4" or "4x4x2" at the cursor. Returns how many numbers it has, 0 if malformed. */
size_t scan_extent(const char **cursor, size_t extent[3]);
bool parse_range(const char *spelling, bool may_be_zero, struct range *range);
/* 1 for an axis that the range does not have. */
size_t range_size(const struct range *range, size_t axis);
/* The product of the sizes, which stops at SIZE_MAX. */
size_t range_items(const struct range *range);
/* Such as "16x16". */
void describe_range(struct text *text, const struct range *range);

#endif
