/*
 * The process's one event loop, and the streams on it. Its callbacks only store what has happened,
 * so no other code runs inside the loop. For src/os/ only.
 */
#ifndef CLPROBE_OS_LOOP_H
#define CLPROBE_OS_LOOP_H

#include "os/native.h"

#include <uv.h>

/* Makes the loop on first use. NULL, with errno set, if that fails. */
uv_loop_t *loop_get(void);
/* For a callback: something has happened that should end a wait. */
void loop_note_news(void);
/* Runs the loop until there is news since the last wait. False if the time runs out. */
bool loop_wait(int milliseconds);
/* Stores all that has happened up to now, without waiting. */
void loop_catch_up(void);
/* Closes a handle that has an allocation to itself, and frees it when libuv has let it go. */
void loop_release(void *handle);

/* A pipe or a socket, with what has arrived on it. */
struct byte_stream;

/* The caller connects its handle, and then starts it. */
struct byte_stream *stream_new(uv_loop_t *loop) NEVER_NULL;
uv_pipe_t *stream_handle(struct byte_stream *stream);
void stream_start(struct byte_stream *stream);
/* Before the start: stores what has arrived already, where the system allows. */
void stream_read_ahead(struct byte_stream *stream);
/* Takes at most so many of the bytes that have arrived. They last until the loop runs again. */
const char *stream_take(struct byte_stream *stream, size_t most, size_t *length);
/* Whether the other end has closed, and all is taken. */
bool stream_has_ended(const struct byte_stream *stream);
/* Keeps a copy of what cannot be sent at once. False if the other end is known to be gone. */
bool stream_send(struct byte_stream *stream, const void *bytes, size_t length);
bool stream_is_sending(const struct byte_stream *stream);
/* Drops what is still unsent. It takes NULL. */
void stream_close(struct byte_stream *stream);

#endif
