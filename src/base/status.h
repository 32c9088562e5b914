/* Exit statuses. Scripts depend on the numbers. */
#ifndef CLPROBE_BASE_STATUS_H
#define CLPROBE_BASE_STATUS_H

enum exit_status {
    STATUS_OK = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_NO_DEVICE = 3,
    STATUS_DRIVER_FAULT = 4,
    /* `trace` has the status of its command, or these, as env has. */
    STATUS_TRACE_FAILED = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NO_COMMAND = 127,
    STATUS_SIGNALLED = 128,
};

/* Of those up to 4, the status to exit with when both apply: 2, then 1, then 4, then 3. */
static inline enum exit_status status_worst(enum exit_status a, enum exit_status b)
{
    static const int rank[] = {0, 3, 4, 1, 2};
    return rank[a] >= rank[b] ? a : b;
}

#endif
