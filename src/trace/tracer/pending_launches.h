/* Keeps on the board the launches that are not known to have finished. It learns only from the
 * application's own waits, and adds no event or callback to them. */
#ifndef CLPROBE_TRACE_TRACER_PENDING_LAUNCHES_H
#define CLPROBE_TRACE_TRACER_PENDING_LAUNCHES_H

#include "trace/tracer/activity_layout.h"
#include "trace/tracer/dispatch.h"

/* A queue's note among the handles. */
enum { QUEUE_IS_IN_ORDER = 1 };

/* Returns the launch's number. The kernel must be valid. */
uint64_t launches_add(cl_command_queue queue, cl_kernel kernel, const struct launch_sizes *sizes);
/* For a launch that the driver has refused. */
void launches_withdraw(uint64_t number);
/* The number of the latest launch. What is enqueued from now on comes after it. */
uint64_t launches_mark(void);
/* `event` is where a command after that launch, or the launch itself, has put its event; or NULL.
 */
void launches_note_event(const cl_event *event, const void *queue, uint64_t mark, bool is_launch);

/* These take what the application has seen to finish: a queue, one command, and some events. */
void launches_queue_finished(const void *queue, uint64_t mark);
void launches_command_finished(const void *queue, uint64_t mark);
void launches_events_finished(cl_uint count, const cl_event *finished);

/* False if none is left on the queue. */
bool launches_last_kernel(const void *queue, char name[KERNEL_NAME_ROOM]);

#endif
