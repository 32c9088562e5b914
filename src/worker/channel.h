/* The worker's end of the connection to the main process. */
#ifndef CLPROBE_WORKER_CHANNEL_H
#define CLPROBE_WORKER_CHANNEL_H

#include "base/js.h"

struct order {
    js *fields;
    struct text data;
};

/* Takes over the connection, and ends the process group once the parent is gone. */
void channel_open(void);
/* False when the parent has closed the connection. */
bool channel_receive(struct order *order);
/* The part of the order's data that an object's "offset" and "length" name. */
const char *order_slice(const struct order *order, const js *part, size_t *length);

/* Names the call that comes next, with its subject if any, and restarts the parent's timeout. */
void announce(const char *call, const char *subject);
/* The same for a call that runs a compiler, and so gets the longer timeout. */
void announce_compiler(const char *call);
/* The call last announced. */
const char *announced_call(void);
/* These take over the value. */
void send_record(js *record, const void *data, size_t length);
void send_field(const char *key, js *value);
void send_end(void);

#endif
