/*
 * Tells a signal that was sent to the whole process group from one for this process alone, which
 * the system does not. A second process in the group reports what it gets.
 */
#ifndef CLPROBE_OS_POSIX_WITNESS_H
#define CLPROBE_OS_POSIX_WITNESS_H

#include <stdbool.h>
#include <stddef.h>

/* The witness watches for these signals, and ends when this process does. */
void witness_start(const int *signals, size_t count);
/* Whether the witness has got the signal since the last call. Safe in a signal handler. */
bool witness_got(int number);

#endif
