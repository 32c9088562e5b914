/*
 * Waits for a command inside one of the application's calls, without a deadlock. A command may
 * depend on something that the application does only after that call, so a wait can give up.
 */
#ifndef CLPROBE_TRACE_TRACER_WAITING_H
#define CLPROBE_TRACE_TRACER_WAITING_H

#include "trace/tracer/dispatch.h"

typedef void (*event_callback)(cl_event event, cl_int status, void *data);

void waiting_note_user_event(void);
void waiting_note_user_event_set(void);
/* For a command that may wait for the application by means that are not seen. */
void waiting_note_unseen_dependency(void);
/* Stands for clSetEventCallback, since a driver may stand still while a callback runs. */
cl_int waiting_set_callback(cl_event event, cl_int state, event_callback callback, void *data);

/* CL_COMPLETE, an error, or a positive state if the command is not over. NULL is complete. */
cl_int event_state(cl_event event);
/* Whether the command is over. While a user event is unset, it waits only for the grace. */
bool await_event(cl_event event, unsigned grace_ms);

#endif
