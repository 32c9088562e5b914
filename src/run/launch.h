/* One launch on one device, and its entry in the report's runs. Both smoke and run use it. */
#ifndef CLPROBE_RUN_LAUNCH_H
#define CLPROBE_RUN_LAUNCH_H

#include "device/probe.h"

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
/* Marks a good run as wrong, and keeps the comparison, which it takes over. */
void launch_note_mismatch(struct launch *launch, const char *argument, const char *against,
                          js *comparison);
void launch_free(struct launch *launch);

#endif
