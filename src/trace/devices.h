/* Enters the application's devices in the report, in the order in which they are first met. */
#ifndef CLPROBE_TRACE_DEVICES_H
#define CLPROBE_TRACE_DEVICES_H

#include "model/report.h"
#include "trace/call.h"

struct traced_devices {
    struct report *report;
    /* To a device's id: from its handle_key, and from that of its driver's dispatch table. */
    js *ids;
};

/* The handle must be a valid one. Identical devices, also of several processes, share an entry. */
struct device traced_device(const struct traced_devices *devices, struct traced_call *call,
                            uint64_t handle);
/* For a context that has just been created: enters its first device. */
void traced_context(const struct traced_devices *devices, struct traced_call *call,
                    uint64_t context);
/* A device of the driver with that dispatch table. Its entry is NULL if no context has shown one.
 */
struct device device_of_table(const struct traced_devices *devices, uint64_t process,
                              uint64_t table);

#endif
