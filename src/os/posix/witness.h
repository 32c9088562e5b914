/*
 * Tells a signal that was sent to the whole process group from one for this process alone, which
 * the system does not. A second process in the group reports what it gets. For src/os/ only.
 */
#ifndef CLPROBE_OS_WITNESS_H
#define CLPROBE_OS_WITNESS_H

#include <stdbool.h>
#include <stddef.h>

/* It watches for these signals, and ends when this process does. */
void witness_start(const int *signals, size_t count);
/* Whether it has got the signal since it was last asked. Safe in a handler that blocks signals. */
bool witness_got(int number);

#endif
