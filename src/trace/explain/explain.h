/* Says why a call failed, from the values that it was given. */
#ifndef CLPROBE_TRACE_EXPLAIN_EXPLAIN_H
#define CLPROBE_TRACE_EXPLAIN_EXPLAIN_H

#include "trace/devices.h"

/* NULL unless the values show the cause. The caller frees it. */
char *explain_failure(const struct traced_devices *devices, struct traced_call *call, int status);
/* NULL unless the function is from a later OpenCL than the device's platform. Free the result. */
char *explain_newer_call(const char *function, const struct device *device);

#endif
