/*
 * A socket in the file system on which other processes call; on Windows, a pipe that is named after
 * its path. They are served one at a time, so any number of them takes only a few descriptors.
 */
#ifndef CLPROBE_OS_LISTENER_H
#define CLPROBE_OS_LISTENER_H

#include "base/text.h"

struct listener;
/* The connection to one caller. */
struct byte_stream;

/* NULL, with errno set, if that fails. */
struct listener *listener_open(const char *path);
/*
 * The next caller; NULL if the time is up, or the command may have ended. Callers keep the
 * socket's time current, so that those who wait can see that the queue moves.
 */
struct byte_stream *listener_accept(struct listener *listener, int milliseconds);
void listener_close(struct listener *listener);

/* These move all the bytes, and fail if the caller is gone or stays silent for long. */
bool caller_read(struct byte_stream *caller, void *bytes, size_t length);
bool caller_write(struct byte_stream *caller, const void *bytes, size_t length);
void caller_hang_up(struct byte_stream *caller);

#endif
