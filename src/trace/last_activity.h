/* Where a process was when it ended, as its board tells. */
#ifndef CLPROBE_TRACE_LAST_ACTIVITY_H
#define CLPROBE_TRACE_LAST_ACTIVITY_H

#include "os/process.h"
#include "trace/devices.h"
#include "trace/tracer/activity_layout.h"

/* The members for the report's `trace`, from the latest process of each kind; or NULL. */
struct last_activities {
    /* The command's own process. */
    js *own;
    /* One that was cut off within a call, one that exited there, and one with only launches left.
     */
    js *in_call;
    js *exited_in_call;
    js *with_launches;
};

void last_activities_note(struct last_activities *last_activities,
                          const struct traced_devices *devices, uint64_t process,
                          struct activity *activity);
/* Enters the one that can explain the command's end, if there is one. */
void last_activities_report(const struct last_activities *last_activities, struct ending ending,
                            bool was_interrupted, js *facts);
void last_activities_free(struct last_activities *last_activities);

#endif
