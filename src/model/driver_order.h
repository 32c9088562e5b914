/* The orders by which a worker is asked about its loader and its driver, and their records. */
#ifndef CLPROBE_MODEL_DRIVER_ORDER_H
#define CLPROBE_MODEL_DRIVER_ORDER_H

#include "model/codes.h"

/* Where a device is in its worker: positions as its driver counts, which are not the report's. */
struct device_address {
    size_t platform;
    size_t device;
};

/* Asks a platform or a device for properties, by their names. */
struct query_order {
    struct device_address address;
    bool of_device;
    struct list names;
};

/* The answer to one query: a value, or else an error. A handle is sent as its address. */
struct query_record {
    char *property;
    js *value;
    char *error;
    /* The driver's own number for an IP version. */
    js *packed;
};

/* Asks a device for its image formats. The version is as device_version gives it. */
struct formats_order {
    struct device_address address;
    unsigned version;
};

/* What the records of the other orders add up to. Each record has only what is new. */
struct driver_answer {
    /* The file of the loader, the driver or the libstdc++ that the order is about. */
    char *path;
    /* What the loader says of itself. */
    char *name;
    char *version;
    char *vendor;
    char *opencl_version;
    /* The number of platforms or devices. */
    size_t count;
    /* For a driver that does not load: the finding that explains it, and the system's words. */
    enum problem_code cause;
    char *detail;
    /* A device's `image_formats`, as the report has them. */
    js *formats;
    char *error;
};

extern const struct codec device_address_codec, query_order_codec, query_record_codec,
    formats_order_codec, driver_answer_codec;

void query_order_free(struct query_order *order);
void query_record_free(struct query_record *record);
struct driver_answer driver_answer_decode(const js *records);
void driver_answer_free(struct driver_answer *answer);

/* A job's order: the operation's name and the structure's fields. Without any, both are NULL. */
js *order_encode(const char *operation, const struct codec *codec, const void *order) NEVER_NULL;

#endif
