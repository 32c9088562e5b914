/* The orders by which a worker is asked about its loader and its driver, and their records. */
#ifndef CLPROBE_MODEL_DRIVER_ORDER_H
#define CLPROBE_MODEL_DRIVER_ORDER_H

#include "base/codec.h"

/* Where a device is in its worker: positions as its driver counts, which are not the report's. */
struct device_address {
    size_t platform;
    size_t device;
};

/* An order embeds it with FIELD_INLINE. */
extern const struct codec device_address_codec;

/* A job's order: the operation's name and the structure's fields. Without any, both are NULL. */
js *order_encode(const char *operation, const struct codec *codec, const void *order) NEVER_NULL;

#endif
