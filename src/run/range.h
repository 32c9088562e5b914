/* Sizes or offsets on up to three axes. */
#ifndef CLPROBE_RUN_RANGE_H
#define CLPROBE_RUN_RANGE_H

#include "base/text.h"

struct range {
    size_t sizes[3];
    /* 0 if not given. */
    size_t axes;
};

/* Reads it from "16x16". */
bool parse_range(const char *spelling, bool may_be_zero, struct range *range);
/* The product of its sizes, which stops at SIZE_MAX. */
size_t range_items(const struct range *range);
/* Adds it as "16x16". */
void describe_range(struct text *text, const struct range *range);

#endif
