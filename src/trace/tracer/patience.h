/* Decides how long the application waits for a clprobe that shows no sign of life. */
#ifndef CLPROBE_TRACE_TRACER_PATIENCE_H
#define CLPROBE_TRACE_TRACER_PATIENCE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The wait is counted in slices, so that time spent stopped with Ctrl-Z does not use it up. */
enum { SLICE_MS = 100 };

/* clprobe has kept this process waiting, so it gets no more time until it has caught up. */
extern atomic_bool clprobe_has_stalled;

/* How long clprobe has shown no sign of life during one wait. It starts as zeros. */
struct patience {
    int idle_slices;
    uint64_t last_sign;
};

/* Counts a slice, and returns whether another may follow. Any change in `sign` is one of life. */
bool patience_lasts(struct patience *patience, uint64_t sign);

#endif
