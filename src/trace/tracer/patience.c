#include "trace/tracer/patience.h"

enum { PATIENT_SLICES = 300 };

atomic_bool clprobe_has_stalled;

bool patience_lasts(struct patience *patience, uint64_t sign)
{
    if (sign != patience->last_sign)
        *patience = (struct patience){0, sign};
    if (++patience->idle_slices > PATIENT_SLICES)
        clprobe_has_stalled = true;
    return !clprobe_has_stalled;
}
