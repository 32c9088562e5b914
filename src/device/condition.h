/* The conditions of `require`. */
#ifndef CLPROBE_DEVICE_CONDITION_H
#define CLPROBE_DEVICE_CONDITION_H

#include "model/device.h"
#include "opencl/queries.h"

enum condition_kind {
    NEEDS_EXTENSION,
    NEEDS_CAPABILITY,
    NEEDS_VERSION,
    NEEDS_LANGUAGE,
    NEEDS_PROPERTY
};

/* A comparison is the set of orders that satisfy it; none means "is present and not zero". */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };

struct condition {
    const char *text;
    enum condition_kind kind;
    char *name;
    const struct query *query;
    unsigned orders;
    const char *operand;
};

/* Free the condition also after a failure. It borrows the text. */
bool condition_parse(struct condition *condition, const char *text, struct text *error);
/* Sets `actual` to what the device has instead: a new value, or NULL if it reports none. */
bool condition_holds(const struct condition *condition, const struct device *device, js **actual);
/* False if the device would answer the query behind the condition, but the answer is not here. */
bool condition_is_decidable(const struct condition *condition, const struct device *device);
/* Fails on a name that none of the devices has, and that is a slip away from a known one. */
bool condition_check_spelling(const struct condition *condition, const struct devices *devices,
                              struct text *error);
void condition_free(struct condition *condition);

#endif
