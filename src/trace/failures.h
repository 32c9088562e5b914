/* Counts the calls that fail, by call, error and kernel, in the report's `calls`. The first of
 * each kind is explained. */
#ifndef CLPROBE_TRACE_FAILURES_H
#define CLPROBE_TRACE_FAILURES_H

#include "trace/devices.h"

struct failures {
    const struct traced_devices *devices;
    /* From call, error and kernel to the entry. */
    js *by_kind;
    /* The entries that have yet to be shown. */
    js *news;
};

void failures_note(const struct failures *failures, struct traced_call *call, int status,
                   bool is_shown_as_build);

#endif
