/*
 * Sees which files the libraries in this process open for reading. It defines open() itself, which
 * works where the dynamic linker lets a program stand in for the C library.
 */
#ifndef CLPROBE_OS_OPENS_H
#define CLPROBE_OS_OPENS_H

#include <stdbool.h>
#include <stdint.h>

void opens_start(void);
void opens_stop(void);
/*
 * Steps through the paths that were tried between start and stop, from a position of 0. The stamp
 * is file_stamp's at the moment of the try. NULL at the end.
 */
const char *opens_next(uint64_t *position, uint64_t *stamp);
/* False if there were too many to note. */
bool opens_are_complete(void);

#endif
