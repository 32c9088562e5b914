#include "run/range.h"

#include "run/values/value.h"

bool parse_range(const char *spelling, bool may_be_zero, struct range *range)
{
    range->axes = scan_extent(&spelling, range->sizes);
    bool good = range->axes && !*spelling;
    for (size_t i = 0; i < range->axes && !may_be_zero; i++)
        good = good && range->sizes[i];
    return good;
}

void describe_range(struct text *text, const struct range *range)
{
    for (size_t i = 0; i < range->axes; i++)
        text_format(text, "%s%zu", i ? "x" : "", range->sizes[i]);
}

size_t range_items(const struct range *range)
{
    size_t items = 1;
    for (size_t i = 0; i < range->axes; i++)
        items =
            range->sizes[i] > SIZE_MAX / items ? SIZE_MAX : items * size_max(1, range->sizes[i]);
    return items;
}
