/* The way to clprobe. Whatever happens to it, the application goes on, with its errno and its
 * signals as they were. */
#ifndef CLPROBE_TRACE_TRACER_CHANNEL_H
#define CLPROBE_TRACE_TRACER_CHANNEL_H

#include "trace/tracer/protocol.h"

#include <stdbool.h>
#include <stddef.h>

enum channel_file { CHANNEL_ACTIVITY, CHANNEL_OPENS };

/* False if this process is not being traced. */
bool channel_prepare(void);
/* Fills in the event's magic and process, sends it, and answers questions until it is let go. */
bool channel_tell(struct trace_event *event, enum instruction *instruction);
/* One of the files that clprobe has made for this process, or -1. */
int channel_open_file(enum channel_file file, int flags);

#endif
