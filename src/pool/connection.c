#include "pool/connection.h"

#include "os/clock.h"
#include "pool/protocol.h"

#define LARGEST_FRAME (1024 * MIB)
#define OUTPUT_LIMIT (16 * MIB)
#define ERRORS_LIMIT (MIB / 16)

/* Reading in rounds keeps a driver that floods a pipe from starving the other workers. */
enum { CHUNK = 1 << 16, CHUNKS_PER_ROUND = 32 };

static void start_call(struct connection *connection, const char *name, size_t length, double limit)
{
    free(connection->job->call);
    connection->job->call = xstrndup(name, length);
    connection->call_started = clock_seconds();
    connection->call_limit = limit;
}

void connection_send(struct connection *connection, struct job *job,
                     const struct timeouts *timeouts)
{
    size_t length = 0;
    const char *order = js_serialise(job->order, &length);
    const struct frame_header header = {FRAME_REQUEST, (uint32_t)length, job->data.length};
    text_add(&connection->outgoing, &header, sizeof header);
    text_add(&connection->outgoing, order, length);
    text_add(&connection->outgoing, job->data.data, job->data.length);
    connection->sent = 0;
    connection->job = job;
    connection->job_started = clock_seconds();
    connection->compiler_started = 0;
    job->answer = js_object();
    start_call(connection, JOB_FIRST_STEP, strlen(JOB_FIRST_STEP), timeouts->call);
}

static void send_some(struct connection *connection)
{
    while (connection->sent < connection->outgoing.length) {
        const size_t count =
            process_write(connection->process, connection->outgoing.data + connection->sent,
                          connection->outgoing.length - connection->sent);
        if (!count)
            return;
        connection->sent += count;
    }
    text_free(&connection->outgoing);
}

static void capture(struct process *process, enum process_stream stream, struct job *job)
{
    const bool is_errors = stream == PROCESS_ERRORS;
    struct text *captured = is_errors ? &job->errors : &job->output;
    const size_t limit = is_errors ? ERRORS_LIMIT : OUTPUT_LIMIT;
    for (int round = 0; round < CHUNKS_PER_ROUND; round++) {
        char chunk[CHUNK];
        const size_t count = process_read(process, stream, chunk, sizeof chunk);
        if (!count)
            return;
        if (is_errors && job->on_errors && !job->on_errors(job, chunk, count))
            job_set_end(job, JOB_CANCELLED, NULL);
        if (captured->length > limit)
            continue;
        /* A NUL would hide the rest of the text. */
        for (size_t i = 0; i < count; i++)
            if (!chunk[i])
                chunk[i] = '?';
        text_add(captured, chunk, count);
        if (captured->length > limit)
            text_put(captured, OUTPUT_IS_CUT);
    }
}

static bool take_record(struct job *job, const char *text, const struct frame_header *header)
{
    struct text error = {0};
    js *record = js_parse(text, header->text_length, &error);
    const bool valid = js_is_object(record);
    if (valid && !(job->on_record && job->on_record(job, record, text + header->text_length,
                                                    (size_t)header->data_length)))
        js_merge(job->answer, record);
    js_free(record);
    text_free(&error);
    return valid;
}

/* Handles the complete frames that have arrived. True if they end the job. */
static bool take_frames(struct connection *connection, const struct timeouts *timeouts)
{
    struct text *incoming = &connection->incoming;
    struct frame_header header;
    size_t at = 0;
    bool sound = true;
    while (sound && incoming->length - at >= sizeof header) {
        memcpy(&header, incoming->data + at, sizeof header);
        sound = header.kind >= FRAME_CALL && header.kind <= FRAME_END &&
                header.text_length <= LARGEST_FRAME && header.data_length <= LARGEST_FRAME;
        const size_t size = sizeof header + header.text_length + (size_t)header.data_length;
        if (!sound || incoming->length - at < size)
            break;
        const char *text = incoming->data + at + sizeof header;
        at += size;
        if (header.kind == FRAME_END) {
            scan_unsigned(&text, &connection->peak_kib);
            text_free(incoming);
            return true;
        }
        if (header.kind == FRAME_BUILD_CALL && connection->compiler_started <= 0)
            connection->compiler_started = clock_seconds();
        if (header.kind == FRAME_RECORD)
            sound = take_record(connection->job, text, &header);
        else
            start_call(connection, text, header.text_length,
                       header.kind == FRAME_CALL ? timeouts->call : timeouts->build);
    }
    if (!sound) {
        job_set_end(connection->job, JOB_CRASHED, xstrdup("it corrupted the worker's messages"));
        return true;
    }
    if (at) {
        memmove(incoming->data, incoming->data + at, incoming->length - at);
        text_truncate(incoming, incoming->length - at);
    }
    return false;
}

static bool receive(struct connection *connection, const struct timeouts *timeouts)
{
    for (int round = 0; round < CHUNKS_PER_ROUND; round++) {
        char chunk[CHUNK];
        const size_t count =
            process_read(connection->process, PROCESS_CHANNEL, chunk, sizeof chunk);
        if (!count)
            break;
        text_add(&connection->incoming, chunk, count);
        if (take_frames(connection, timeouts))
            return true;
    }
    return false;
}

bool connection_advance(struct connection *connection, const struct timeouts *timeouts)
{
    struct job *job = connection->job;
    struct ending ending = {0};
    /* Asked first, so that all that a dead worker wrote is read before it is judged. */
    const bool ended = process_ended(connection->process, &ending);
    send_some(connection);
    const bool answered = receive(connection, timeouts);
    capture(connection->process, PROCESS_OUTPUT, job);
    capture(connection->process, PROCESS_ERRORS, job);
    if (answered || job->end == JOB_CANCELLED)
        return true;

    if (ended && ending.signalled) {
        job_set_end(job, JOB_CRASHED, signal_describe(ending.number));
    } else if (ended) {
        job->exit_status = ending.number;
        job_set_end(job, JOB_EXITED, xformat("exit status %d", ending.number));
    } else if (clock_seconds() - connection->call_started >= connection->call_limit) {
        job_set_end(job, JOB_TIMED_OUT, xformat("no answer in %g s", connection->call_limit));
    }
    return job->end != JOB_DONE;
}

void connection_close(struct connection *connection)
{
    process_kill(connection->process);
    text_free(&connection->outgoing);
    text_free(&connection->incoming);
}
