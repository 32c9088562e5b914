/* Lists in the activity the launches that are not known to have finished. It learns only from the
 * application's own waits, and adds no event or callback to them. */
#ifndef CLPROBE_TRACE_TRACER_PENDING_LAUNCHES_H
#define CLPROBE_TRACE_TRACER_PENDING_LAUNCHES_H

#include "trace/tracer/activity_layout.h"
#include "trace/tracer/dispatch.h"

/* The name must start as zeros, and is cut if it has no room. */
void ask_kernel_name(cl_kernel kernel, char name[KERNEL_NAME_ROOM]);

/* Returns the launch's number. The kernel must be valid. */
uint64_t launches_add(cl_command_queue queue, cl_kernel kernel, const struct launch_sizes *sizes);
/* For a launch that the driver has refused. */
void launches_withdraw(uint64_t number);
/* The number of the latest launch. A command's "mark" is this number when it is enqueued. */
extern _Atomic uint64_t last_launch_number;
/* `event` is where the launch with that mark, or a later command, has put its event; or NULL. */
void launches_note_event(const cl_event *event, const void *queue, uint64_t mark, bool is_launch);

/* These take what the application saw finish: a command or its whole queue, and events. */
void launches_finished(const void *queue, uint64_t mark, bool is_whole_queue);
void launches_events_finished(cl_uint count, const cl_event *finished);

/* Names the kernel of the queue's latest pending launch. False if there is none. */
bool launches_last_kernel(const void *queue, char name[KERNEL_NAME_ROOM]);

#endif
