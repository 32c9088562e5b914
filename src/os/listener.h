/* A socket in the file system on which other processes call. They are served one at a time, so any
 * number of them takes two descriptors. */
#ifndef CLPROBE_OS_LISTENER_H
#define CLPROBE_OS_LISTENER_H

#include "base/text.h"

struct listener;

/* NULL, with errno set, if that fails. */
struct listener *listener_open(const char *path);
/*
 * The next connection; -1 if the time is up or a signal came. It touches the socket, so that those
 * who wait can see that the queue moves.
 */
int listener_next(const struct listener *listener, int milliseconds);
/* These move all the bytes, and fail if the other end is gone or stays silent for long. */
bool listener_read(int connection, void *bytes, size_t length);
bool listener_write(int connection, const void *bytes, size_t length);
void listener_hang_up(int connection);
void listener_close(struct listener *listener);

#endif
