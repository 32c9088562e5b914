/* Enters the application's devices in the report, in the order in which they are first met. */
#ifndef CLPROBE_TRACE_DEVICES_H
#define CLPROBE_TRACE_DEVICES_H

#include "base/map.h"
#include "model/report.h"
#include "trace/call.h"

/* The devices that have been met so far. */
struct traced_devices {
    struct report *report;
    /* To a device's id, from its HANDLE_KEY and from that of its driver's dispatch table. */
    struct map ids;
};

/* The handle must be a valid one. Identical devices, also of several processes, share an entry. */
struct device traced_device(struct traced_devices *devices, struct traced_call *call,
                            uint64_t handle);
/* Enters the first device of a context that has just been created. */
void traced_context(struct traced_devices *devices, struct traced_call *call, uint64_t context);
/* A device of the driver with that dispatch table. Its entry is NULL until a context shows one. */
struct device device_of_table(const struct traced_devices *devices, uint64_t process,
                              uint64_t table);

#endif
