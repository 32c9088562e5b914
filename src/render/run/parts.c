#include "render/run/parts.h"

char *seconds_text(double seconds)
{
    return seconds < 0.9995e-3 ? xformat("%.3g us", seconds * 1e6)
           : seconds < 0.9995  ? xformat("%.3g ms", seconds * 1e3)
                               : xformat("%.2f s", seconds);
}

char *range_text(const struct range *range)
{
    struct text text = {0};
    describe_range(&text, range);
    return text_take(&text);
}

void describe_wrong_number(struct text *text, const struct mismatch *mismatch,
                           const struct wrong_number *number)
{
    text_format(text, "%s[%zu]%s%s is ", mismatch->argument, number->index,
                number->member ? "." : "", string_or(number->member, ""));
    js_join(text, number->actual, "");
    text_put(text, ", not ");
    js_join(text, number->expected, "");
    const struct range *extent = &mismatch->extent;
    const size_t channels = extent->axes ? mismatch->total / range_items(extent) : 0;
    size_t pixel = channels ? number->index / channels : 0;
    for (size_t axis = 0; channels && axis < extent->axes; pixel /= extent->sizes[axis++])
        text_format(text, "%s%zu", axis ? "," : ", in pixel ", pixel % extent->sizes[axis]);
}
