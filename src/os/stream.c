#include "os/loop.h"

/* A stream is not read beyond this until all is taken, so a flood costs no memory. */
#define RECEIVED_LIMIT (2 * MIB)

struct byte_stream {
    /* It comes first, so that a callback's handle is the stream. */
    uv_pipe_t pipe;
    struct text received;
    size_t taken;
    bool is_paused;
    bool is_closed_by_peer;
};

/* A write that is under way, with its bytes. */
struct sending {
    uv_write_t request;
    char bytes[];
};

struct byte_stream *stream_new(uv_loop_t *loop)
{
    struct byte_stream *stream = xcalloc(1, sizeof *stream);
    uv_pipe_init(loop, &stream->pipe, false);
    return stream;
}

uv_pipe_t *stream_handle(struct byte_stream *stream)
{
    return &stream->pipe;
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    static char chunk[1 << 16];
    (void)handle;
    *buffer = uv_buf_init(chunk, (unsigned)size_min(suggested, sizeof chunk));
}

static void on_read(uv_stream_t *handle, ssize_t count, const uv_buf_t *buffer)
{
    struct byte_stream *stream = (struct byte_stream *)handle;
    if (count == 0)
        return;
    if (stream->taken == stream->received.length) {
        text_truncate(&stream->received, 0);
        stream->taken = 0;
    }
    if (count > 0)
        text_add(&stream->received, buffer->base, (size_t)count);
    stream->is_closed_by_peer = count < 0;
    stream->is_paused = count > 0 && stream->received.length >= RECEIVED_LIMIT;
    if (stream->is_closed_by_peer || stream->is_paused)
        uv_read_stop(handle);
    loop_note_news();
}

void stream_start(struct byte_stream *stream)
{
    stream->is_paused = false;
    stream->is_closed_by_peer = uv_read_start((uv_stream_t *)stream, lend_buffer, on_read) < 0;
}

void stream_read_ahead(struct byte_stream *stream)
{
    char bytes[4096];
    text_add(&stream->received, bytes, pipe_read_at_once(&stream->pipe, bytes, sizeof bytes));
}

const char *stream_take(struct byte_stream *stream, size_t most, size_t *length)
{
    const char *bytes = text_view(&stream->received) + stream->taken;
    *length = size_min(most, stream->received.length - stream->taken);
    stream->taken += *length;
    if (stream->is_paused && stream->taken == stream->received.length)
        stream_start(stream);
    return bytes;
}

bool stream_has_ended(const struct byte_stream *stream)
{
    return stream->is_closed_by_peer && stream->taken == stream->received.length;
}

static void on_sent(uv_write_t *request, int result)
{
    (void)result;
    free(request);
    loop_note_news();
}

static bool send_later(struct byte_stream *stream, const char *bytes, size_t length)
{
    struct sending *sending = xcalloc(1, sizeof *sending + length);
    const uv_buf_t copy = uv_buf_init(memcpy(sending->bytes, bytes, length), (unsigned)length);
    if (uv_write(&sending->request, (uv_stream_t *)stream, &copy, 1, on_sent) == 0)
        return true;
    free(sending);
    return false;
}

bool stream_send(struct byte_stream *stream, const void *bytes, size_t length)
{
    /* libuv counts in an int. */
    const size_t most = 1024 * MIB;
    if (length > most)
        return stream_send(stream, bytes, most) &&
               stream_send(stream, (const char *)bytes + most, length - most);
    const uv_buf_t all = uv_buf_init((char *)bytes, (unsigned)length);
    const int result = length ? uv_try_write((uv_stream_t *)stream, &all, 1) : 0;
    if (result < 0 && result != UV_EAGAIN)
        return false;
    const size_t sent = result > 0 ? (size_t)result : 0;
    return sent == length || send_later(stream, (const char *)bytes + sent, length - sent);
}

bool stream_is_sending(const struct byte_stream *stream)
{
    return uv_stream_get_write_queue_size((const uv_stream_t *)stream) > 0;
}

void stream_close(struct byte_stream *stream)
{
    if (!stream)
        return;
    text_free(&stream->received);
    loop_release(stream);
}
