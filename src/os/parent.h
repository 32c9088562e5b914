/* A worker's connection to the process that started it. */
#ifndef CLPROBE_OS_PARENT_H
#define CLPROBE_OS_PARENT_H

#include <stdbool.h>
#include <stddef.h>

/* Where process_start puts the connection in the child. */
enum { PARENT_DESCRIPTOR = 3 };

/*
 * Takes over the connection and starts the worker's group, which ends once the parent is gone.
 * False if there is no connection.
 */
bool parent_connect(void);
/* These wait for all the bytes, and are false if the connection ends first. */
bool parent_read(void *bytes, size_t length);
bool parent_write(const void *bytes, size_t length);
/* Ends this process and whatever it started, however its other threads are stuck. */
_Noreturn void end_process_group(void);

#endif
