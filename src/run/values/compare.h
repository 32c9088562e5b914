/* Compares values, and turns them into a report's. */
#ifndef CLPROBE_RUN_VALUES_COMPARE_H
#define CLPROBE_RUN_VALUES_COMPARE_H

#include "run/values/layout.h"
#include "run/values/value.h"

/* Asks for the relative tolerance that suits the type. */
#define DEFAULT_TOLERANCE (-1.0)

/* Numbers match if they are within either. Only reals have a relative one. */
struct tolerance {
    double relative;
    double absolute;
};

/*
 * NULL if they agree; otherwise a report's mismatch, without its names. The actual bytes are read
 * by the layout or, without one, as the expected type. NaN matches only NaN.
 */
js *value_compare(const struct value *actual, const struct value *expected,
                  const struct layout *layout, struct tolerance tolerance);
/* Adds one component to a mismatch's list of the first differences. */
void list_difference(js *list, size_t index, const struct scalar_type *type, const void *actual,
                     const void *expected);
/* All components, as one flat js_sequence. It takes the value over, and leaves it empty. */
js *value_into_js(struct value *value);
/* What value_into_js gave, as a js_sequence of structures. */
js *numbers_as_structures(const js *numbers, struct layout *layout);
/* A string if the value was given as text, or is printable characters; otherwise NULL. */
js *value_to_text(const struct value *value);

#endif
