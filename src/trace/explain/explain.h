/* Counts the calls that fail, and explains the first of each kind by its arguments. */
#ifndef CLPROBE_TRACE_EXPLAIN_EXPLAIN_H
#define CLPROBE_TRACE_EXPLAIN_EXPLAIN_H

#include "model/trace.h"
#include "trace/devices.h"

/* The failed calls of a trace. They are kept in the summary of the devices' report. */
struct call_failures {
    struct traced_devices *devices;
    /* From function, error and kernel to an index among the summary's failures. */
    struct map by_kind;
    /* A new failure that has yet to be shown, or NULL. It lasts until the next is added. */
    const struct call_failure *news;
};

void failures_note(struct call_failures *failures, struct traced_call *call, int status,
                   bool is_shown_as_build);
/* NULL unless the function is from a later OpenCL than the device's platform. Free the result. */
char *explain_newer_call(const char *function, const struct device *device);

#endif
