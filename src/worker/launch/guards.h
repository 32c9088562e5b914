/* The zones on both sides of a buffer, which show a kernel that reaches beyond it. */
#ifndef CLPROBE_WORKER_LAUNCH_GUARDS_H
#define CLPROBE_WORKER_LAUNCH_GUARDS_H

#include "worker/launch/argument.h"

/* These two do nothing for an argument without zones. */
bool guards_write(struct argument *argument, cl_command_queue queue, enum fill fill);
/* Reports the first time that the kernel has changed what guards_write put there. */
bool guards_check(struct argument *argument, cl_command_queue queue);
/* Gives one zone the fill up to that distance from the buffer, and the usual one beyond. */
bool guard_write_part(const struct argument *argument, cl_command_queue queue, bool after,
                      enum fill fill, size_t distance);
/* The distance is that of the byte from the buffer, from 0. */
void guard_report(struct argument *argument, bool after, size_t distance, bool is_read);

#endif
