/* The way to clprobe. Whatever happens to it, the application goes on, with its errno and its
 * signals as they were. */
#ifndef CLPROBE_TRACE_TRACER_LINK_H
#define CLPROBE_TRACE_TRACER_LINK_H

#include "trace/tracer/protocol.h"

#include <stdbool.h>
#include <stddef.h>

enum link_file { LINK_BOARD, LINK_OPENS };

/* False if this process is not being traced. */
bool link_prepare(void);
/* Fills in the event's magic and process, sends it, and answers questions until it is let go. */
bool link_tell(struct trace_event *event, enum instruction *instruction);
/* One of the files that clprobe has made for this process, or -1. */
int link_open_file(enum link_file file, int flags);

#endif
