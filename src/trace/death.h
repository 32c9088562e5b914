/* Where a process was when it ended, as its board tells. */
#ifndef CLPROBE_TRACE_DEATH_H
#define CLPROBE_TRACE_DEATH_H

#include "os/process.h"
#include "trace/devices.h"
#include "trace/tracer/board_layout.h"

/* The members for the report's `trace`, from the latest process of each kind; or NULL. */
struct deaths {
    /* The command's own process. */
    js *own;
    /* One that was cut off within a call, one that exited there, and one with only launches left.
     */
    js *in_call;
    js *exited_in_call;
    js *with_launches;
};

void deaths_note(struct deaths *deaths, const struct traced_devices *devices, uint64_t process,
                 struct board *board);
/* Enters the one that can explain the command's end, if there is one. */
void deaths_report(const struct deaths *deaths, struct ending ending, bool was_interrupted,
                   js *facts);
void deaths_free(struct deaths *deaths);

#endif
