/* This process's activity file, and the pending calls in it. */
#ifndef CLPROBE_TRACE_TRACER_ACTIVITY_H
#define CLPROBE_TRACE_TRACER_ACTIVITY_H

#include "trace/tracer/activity_layout.h"

#include <stddef.h>

/* If the file cannot be mapped, the result is memory that only this process sees. */
struct activity *own_activity(void);
/* As channel_tell. The activity counts the events that do not get through. */
enum instruction tell(struct trace_event *event);
/* `object` decides which driver gets the call, and may be NULL. The result is for call_returns. */
size_t call_begins(const char *function, const void *object);
void call_returns(size_t place);

#endif
