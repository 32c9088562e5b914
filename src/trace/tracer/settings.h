/* What the user has asked of this trace, beyond builds and failed calls. */
#ifndef CLPROBE_TRACE_TRACER_SETTINGS_H
#define CLPROBE_TRACE_TRACER_SETTINGS_H

#include <stdbool.h>

/* They are read as the library loads, so they hold for all of the application's objects. */
extern struct tracer_settings {
    /* The patterns of the kernels to record, each with a NUL, and then an empty one; or NULL. */
    const char *launches;
    bool profile;
} settings;

bool settings_want_kernel(const char *name);

#endif
