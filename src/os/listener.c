#include "os/listener.h"

#include "os/file.h"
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
    size_t callers;
};

/* libuv takes no further caller until this one is accepted, or on Windows only a few. */
static void on_caller(uv_stream_t *handle, int result)
{
    ((struct listener *)handle)->callers += result == 0;
    loop_note_news();
}

static int bind_socket(uv_pipe_t *pipe, const char *path)
{
    /* libuv would cut a path that does not fit into a socket's address, and bind the rest. */
    enum { LONGEST_PATH = 103 };
    return strlen(path) > LONGEST_PATH ? UV_ENAMETOOLONG : uv_pipe_bind(pipe, path);
}

/* A pipe has no time that callers could watch, so an empty file stands at the path. */
static int bind_named_pipe(uv_pipe_t *pipe, const char *path)
{
    AUTO_FREE char *name = xformat("\\\\.\\pipe\\%s", path);
    return file_append(path, "", 0) ? uv_pipe_bind(pipe, name) : UV_EIO;
}

struct listener *listener_open(const char *path)
{
    uv_loop_t *loop = loop_get();
    if (!loop)
        return NULL;
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->path = xstrdup(path);
    uv_pipe_init(loop, &listener->pipe, false);
    int result = (ON_WINDOWS ? bind_named_pipe : bind_socket)(&listener->pipe, path);
    if (result == 0)
        result = uv_listen((uv_stream_t *)listener, SOMAXCONN, on_caller);
    if (result < 0)
        listener_close(listener);
    return libuv_succeeded(result) ? listener : NULL;
}

struct byte_stream *listener_accept(struct listener *listener, int milliseconds)
{
    if (!listener->callers)
        loop_wait(milliseconds);
    /* cppcheck-suppress duplicateCondition ; a callback of the loop sets it. */
    if (!listener->callers)
        return NULL;
    listener->callers--;
    struct byte_stream *caller = stream_new(listener->pipe.loop);
    uv_accept((uv_stream_t *)listener, (uv_stream_t *)stream_handle(caller));
    /* A caller writes as it connects, so most are served without a turn of the loop. */
    stream_read_ahead(caller);
    stream_start(caller);
    const time_t now = time(NULL);
    if (now != listener->last_touched) {
        FS(utime, listener->path, (double)now, (double)now);
        listener->last_touched = now;
    }
    return caller;
}

void listener_close(struct listener *listener)
{
    if (!listener)
        return;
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
