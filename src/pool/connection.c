#include "pool/connection.h"

#include "os/system.h"
#include "pool/protocol.h"

#define LARGEST_FRAME (1024 * MIB)
#define OUTPUT_LIMIT (16 * MIB)
#define ERRORS_LIMIT (MIB / 16)
#define MARGIN (MIB / 16)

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
    AUTO(text_free) struct text head = {0};
    text_add(&head, &header, sizeof header);
    text_add(&head, order, length);
    process_send(connection->process, head.data, head.length);
    process_send(connection->process, job->data.data, job->data.length);
    connection->job = job;
    connection->job_started = clock_seconds();
    connection->compiler_started = 0;
    job->answer = js_object();
    start_call(connection, JOB_FIRST_STEP, strlen(JOB_FIRST_STEP), timeouts->call);
}

static void capture_stream(struct process *process, enum process_stream stream, struct job *job)
{
    const bool is_errors = stream == PROCESS_ERRORS;
    struct text *captured = is_errors ? &job->errors : &job->output;
    const size_t limit = is_errors ? ERRORS_LIMIT : OUTPUT_LIMIT;
    size_t length = 0;
    const char *bytes = process_take(process, stream, &length);
    if (length && is_errors && job->on_errors && !job->on_errors(job, bytes, length))
        job_set_end(job, JOB_CANCELLED, NULL);
    if (!length || captured->length > limit)
        return;
    /* The margin lets the last write be kept whole. */
    const size_t kept = size_min(length, limit + MARGIN - captured->length);
    char *copy = text_extend(captured, kept);
    /* A NUL would hide the rest of the text. */
    for (size_t i = 0; i < kept; i++)
        copy[i] = (char)(bytes[i] ? bytes[i] : '?');
    if (captured->length > limit)
        text_put(captured, OUTPUT_IS_CUT);
}

static void capture(const struct connection *connection)
{
    capture_stream(connection->process, PROCESS_OUTPUT, connection->job);
    capture_stream(connection->process, PROCESS_ERRORS, connection->job);
}

static bool take_record(struct job *job, const char *text, const struct frame_header *header)
{
    AUTO_JS js *record = js_parse(text, header->text_length, NULL);
    if (!js_is_object(record))
        return false;
    const char *data = text + header->text_length;
    if (!job->on_record || !job->on_record(job, record, data, (size_t)header->data_length))
        js_merge(job->answer, record);
    return true;
}

/* Handles the complete frames that have arrived. True if they end the job. */
static bool receive(struct connection *connection, const struct timeouts *timeouts)
{
    struct text *incoming = &connection->incoming;
    size_t length = 0;
    const char *arrived = process_take(connection->process, PROCESS_CHANNEL, &length);
    text_add(incoming, arrived, length);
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

static bool is_late(const struct connection *connection)
{
    return clock_seconds() - connection->call_started >= connection->call_limit;
}

bool connection_advance(struct connection *connection, const struct timeouts *timeouts)
{
    struct job *job = connection->job;
    const struct ending *ending = process_ending(connection->process);
    bool answered = receive(connection, timeouts);
    capture(connection);
    const bool was_late = is_late(connection);
    /* All that the worker has written counts for its verdict, whichever stream was read first. */
    if (answered || ending || was_late) {
        processes_catch_up();
        answered = answered || receive(connection, timeouts);
        capture(connection);
    }
    if (answered || job->end == JOB_CANCELLED)
        return true;

    if (ending && ending->signalled) {
        job_set_end(job, JOB_CRASHED, signal_describe(ending->number));
    } else if (ending) {
        job->exit_status = ending->number;
        job_set_end(job, JOB_EXITED, xformat("exit status %d", ending->number));
    } else if (was_late && is_late(connection) && !process_ending(connection->process)) {
        job_set_end(job, JOB_TIMED_OUT, xformat("no answer in %g s", connection->call_limit));
    }
    return job->end != JOB_DONE;
}

void connection_close(struct connection *connection)
{
    process_kill(connection->process);
    text_free(&connection->incoming);
}
