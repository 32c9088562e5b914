/* One launch on one device, and its entry in the report's runs. Both smoke and run use it. */
#ifndef CLPROBE_RUN_LAUNCH_H
#define CLPROBE_RUN_LAUNCH_H

#include "device/probe.h"
#include "model/run.h"
#include "run/check/simulator_log.h"

/* The kernel has reached beyond a buffer. */
struct stray {
    size_t argument;
    /* From the buffer's start: the first stray byte that was seen, and the last that is known. */
    int64_t byte;
    int64_t farthest;
    bool is_read;
};

struct launch {
    struct job job;
    struct probe *probe;
    struct device device;
    js *entry;
    /* Gets each piece of the buffers and images that are marked "read", in order. */
    void (*on_output)(struct launch *launch, size_t argument, size_t at, const char *bytes,
                      size_t length);
    /* Optional; called once the entry has its status. */
    void (*on_done)(struct launch *launch);
    void *context;
    double *seconds;
    size_t timed_runs;
    struct stray *overruns;
    size_t overrun_count;
    /* A fault may be clprobe's own doing, so it is not held against the driver. */
    bool is_tentative;
    /* What a simulator reports, and its address for each argument or 0. */
    struct simulator_log log;
    uint64_t *addresses;
};

/* The program's "parts" refer to these bytes. The entry is the caller's to add to the report. */
void launch_init(struct launch *launch, struct probe *probe, const struct device *device,
                 const char *kernel, js *program, const char *bytes, size_t length);
/* The key is "global", "local" or "offset". */
void launch_set_range(struct launch *launch, const char *key, const size_t *sizes, size_t axes);
/* Returns the argument's description, for the fields of its kind. The bytes repeat to fill the
 * size. */
js *launch_add_argument(struct launch *launch, const char *name, const char *kind, size_t size,
                        const void *bytes, size_t length);
/* NULL if there is no such argument. */
const js *launch_argument(const struct launch *launch, size_t index);
/* Whether the device says that its byte order is not the host's. launch_submit refuses it. */
bool has_other_byte_order(const js *device);
void launch_submit(struct launch *launch);
/* Ends a launch that is not tried, since the device could not take it. */
void launch_refuse(struct launch *launch, const char *reason);
/* An argument has one overrun, which gets the farthest byte of all. */
void launch_note_overrun(struct launch *launch, struct stray overrun);
void launch_warn(struct launch *launch, const char *format, ...) PRINTF_LIKE(2, 3);
/* If the launch has crashed or hung, records that in its driver's entry. */
void launch_blame_driver(const struct launch *launch);
/* Marks a good run as wrong, and keeps the comparison, which it takes over. */
void launch_note_mismatch(struct launch *launch, const char *argument, const char *against,
                          js *comparison);
void launch_free(struct launch *launch);

#endif
