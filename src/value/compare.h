/* Compares values, and turns them into a report's. */
#ifndef CLPROBE_VALUE_COMPARE_H
#define CLPROBE_VALUE_COMPARE_H

#include "value/value.h"

/* Asks for the tolerance that suits the type. */
#define DEFAULT_TOLERANCE (-1.0)

/*
 * NULL if they agree; otherwise {count, total, first: [{index, actual, expected}]}. The actual
 * bytes are read as the expected type. Integers must be equal, and NaN matches only NaN.
 */
js *value_compare(const struct value *actual, const struct value *expected, double tolerance);
/* All components, in one flat array. */
js *value_to_js(const struct value *value);
/* A string if the value was given as text, or is printable characters; otherwise NULL. */
js *value_to_text(const struct value *value);

#endif
