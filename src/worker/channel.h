/* The worker's end of the connection to the main process. */
#ifndef CLPROBE_WORKER_CHANNEL_H
#define CLPROBE_WORKER_CHANNEL_H

#include "model/build_order.h"
#include "model/driver_order.h"

/* One task from the main process. What a task does not have is zeros. */
struct order {
    char *operation;
    struct device_address address;
    struct build_order build;
    /* The whole order, from which an operation decodes what only it needs. */
    js *fields;
    struct text data;
};

/* Takes over the connection, and ends the process group once the parent is gone. */
void channel_open(void);
/* Replaces the order by the next. False when the parent has closed the connection. */
bool channel_receive(struct order *order);
/* The part of the order's data that the slice names, and the length of that part. */
const char *order_bytes(const struct order *order, struct slice slice, size_t *length);

/* Names the call that comes next, with its subject if any, and restarts the parent's timeout. */
void announce(const char *call, const char *subject);
/* The same for a call that runs a compiler, and so gets the longer timeout. */
void announce_compiler(const char *call);

/* Sends a structure as one record. */
void send_encoded(const struct codec *codec, const void *value);
/* Sends a record with bytes, and takes over the JSON. */
void send_record(js *record, const void *data, size_t length);
/* Records that the order has failed in the call last announced, and returns false. */
bool send_failure(const char *format, ...) PRINTF_LIKE(1, 2);
void send_end(void);

#endif
