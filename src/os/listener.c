#include "os/listener.h"

#include "os/loop.h"
#include "os/requests.h"

#include <time.h>

/* A silence is counted in slices, so that time spent stopped with Ctrl-Z does not count. */
enum { SLICE_MS = 100, PATIENT_SLICES = 200 };

struct listener {
    /* It comes first, so that a callback's handle is the listener. */
    uv_pipe_t pipe;
    char *path;
    time_t last_touched;
    /* The head of the queue. Behind it libuv holds one more caller, and the system the rest. */
    struct byte_stream *next;
    bool libuv_has_caller;
};

static void advance_queue(struct listener *listener)
{
    if (listener->next || !listener->libuv_has_caller)
        return;
    listener->libuv_has_caller = false;
    listener->next = stream_new(listener->pipe.loop);
    uv_accept((uv_stream_t *)listener, (uv_stream_t *)stream_handle(listener->next));
    stream_start(listener->next);
}

static void on_caller(uv_stream_t *handle, int result)
{
    struct listener *listener = (struct listener *)handle;
    listener->libuv_has_caller = result == 0;
    advance_queue(listener);
    loop_note_news();
}

struct listener *listener_open(const char *path)
{
    /* libuv would cut a path that does not fit into a socket's address, and bind the rest. */
    enum { LONGEST_PATH = 103 };
    uv_loop_t *loop = loop_get();
    if (!loop)
        return NULL;
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->path = xstrdup(path);
    uv_pipe_init(loop, &listener->pipe, false);
    int result =
        strlen(path) > LONGEST_PATH ? UV_ENAMETOOLONG : uv_pipe_bind(&listener->pipe, path);
    if (result == 0)
        result = uv_listen((uv_stream_t *)listener, SOMAXCONN, on_caller);
    if (result < 0)
        listener_close(listener);
    return uv_succeeded(result) ? listener : NULL;
}

struct byte_stream *listener_accept(struct listener *listener, int milliseconds)
{
    advance_queue(listener);
    if (!listener->next)
        loop_wait(milliseconds);
    struct byte_stream *caller = listener->next;
    listener->next = NULL;
    const time_t now = time(NULL);
    if (caller && now != listener->last_touched) {
        FS(utime, listener->path, (double)now, (double)now);
        listener->last_touched = now;
    }
    return caller;
}

void listener_close(struct listener *listener)
{
    if (!listener)
        return;
    stream_close(listener->next);
    free(listener->path);
    loop_release(listener);
}

/* False after a long silence. */
static bool await_news(void)
{
    for (int slice = 0; slice < PATIENT_SLICES; slice++)
        if (loop_wait(SLICE_MS))
            return true;
    return false;
}

bool caller_read(struct byte_stream *caller, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        size_t count = 0;
        const char *arrived = stream_take(caller, length - done, &count);
        if (!count && (stream_has_ended(caller) || !await_news()))
            return false;
        if (count)
            memcpy((char *)bytes + done, arrived, count);
        done += count;
    }
    return true;
}

bool caller_write(struct byte_stream *caller, const void *bytes, size_t length)
{
    /* Only a whole write is news, so a long one goes in pieces. */
    enum { PIECE = 1 << 16 };
    for (size_t done = 0; done < length; done += PIECE) {
        if (!stream_send(caller, (const char *)bytes + done, size_min(length - done, PIECE)))
            return false;
        while (stream_is_sending(caller))
            if (!await_news())
                return false;
    }
    return true;
}

void caller_hang_up(struct byte_stream *caller)
{
    stream_close(caller);
}
