#include "trace/record/recorder.h"

#include "opencl/errors.h"
#include "os/file.h"
#include "trace/record/description.h"

#include <errno.h>

#define DEFAULT_LIMIT (4096 * (uint64_t)MIB)
/* The last line must fit whatever else does. */
enum { ROOM_FOR_END = 512 };

/* A launch whose memory is expected. */
struct open_launch {
    uint64_t process;
    uint64_t id;
    uint64_t number;
    struct recorded_memory *memories;
    size_t memory_count;
    bool is_from_binary;
    bool has_inputs;
};

/* It takes over the reason. */
static void stop(struct recorder *recorder, char *reason)
{
    if (recorder->summary->stopped)
        free(reason);
    else
        recorder->summary->stopped = reason;
}

static void stop_at_limit(struct recorder *recorder)
{
    struct text reason = {0};
    text_put(&reason, "it reached ");
    text_bytes(&reason, recorder->limit);
    text_format(&reason, ", %s", recorder->limit_reason);
    stop(recorder, text_take(&reason));
}

/* A part of a line or of a chunk is of no use, and the last line needs its room. */
static void stop_at_error(struct recorder *recorder, const char *path, uint64_t good_size)
{
    stop(recorder, xformat("%s could not be written: %s", path_base(path), strerror(errno)));
    file_truncate(path, good_size);
}

static bool write_line(struct recorder *recorder, struct recording_line line)
{
    AUTO_JS js *object = codec_encode(&recording_line_codec, &line);
    AUTO(text_free) struct text text = {0};
    uint64_t check = recorder->check;
    size_t length = 0;
    const char *serialised = js_serialise(object, &length);
    recording_add_line(&text, &check, serialised, length);
    const uint64_t size = recorder->index_size + text.length;
    if (!line.header && !line.end && size + recorder->store.size + ROOM_FOR_END > recorder->limit) {
        stop_at_limit(recorder);
        return false;
    }
    if (!file_append(recorder->index_path, text.data, text.length)) {
        stop_at_error(recorder, recorder->index_path, recorder->index_size);
        return false;
    }
    recorder->check = check;
    recorder->index_size = size;
    return true;
}

/* The application and the rest of the trace need room on the disk too. */
static void choose_limit(struct recorder *recorder, uint64_t asked, const char *directory)
{
    const uint64_t room = directory_free_bytes(directory);
    const uint64_t share = asked ? room - room / 16 : room / 2;
    recorder->limit = asked ? asked : DEFAULT_LIMIT;
    recorder->limit_reason = share < recorder->limit ? "as much as the disk can spare"
                             : asked                 ? "the limit of --max-size"
                                                     : "the limit unless --max-size gives another";
    recorder->limit = share < recorder->limit ? share : recorder->limit;
}

void recorder_start(struct recorder *recorder, struct traced_builds *builds,
                    struct recording_summary *summary, uint64_t limit)
{
    struct archive *archive = builds->programs.archive;
    *recorder = (struct recorder){builds, summary, .check = HASH_START,
                                  .store.path = archive_add_stream(archive, RECORDING_DATA),
                                  .index_path = archive_add_stream(archive, RECORDING_INDEX)};
    choose_limit(recorder, limit, archive->location);
    AUTO_FREE char *format = xstrdup(RECORDING_FORMAT);
    struct recording_header header = {format, RECORDING_VERSION, HOST_IS_LITTLE_ENDIAN};
    if (!recorder->store.path || !recorder->index_path)
        stop(recorder, xstrdup("its files could not be created"));
    else
        write_line(recorder, (struct recording_line){&header});
}

static void count_obstacle(struct recorder *recorder, const char *obstacle)
{
    map_put(&recorder->summary->obstacles, obstacle)->number++;
}

static void take_launch(struct recorder *recorder, struct traced_call *call)
{
    struct recorded_launch launch;
    const struct traced_program *program = describe_launch(&launch, recorder->builds, call);
    launch.number = recorder->summary->launches + 1;
    const bool is_written =
        !call->broken && write_line(recorder, (struct recording_line){.launch = &launch});
    recorder->summary->launches += is_written;
    if (is_written && launch.obstacle) {
        count_obstacle(recorder, launch.obstacle);
    } else if (is_written) {
        struct open_launch *open = APPEND(recorder->open, recorder->open_count);
        *open = (struct open_launch){call->event.process, call->event.arguments[0], launch.number,
                                     .is_from_binary = program_has_form(program, FORM_BINARY)};
        EACH (memory, launch.memories, launch.memory_count)
            *APPEND(open->memories, open->memory_count) = *memory;
        call->instruction = RECORD_MEMORY;
    }
    codec_release(&recorded_launch_codec, &launch);
}

/* The bytes that the tracer has read of a memory. */
static uint64_t size_read(const struct recorded_memory *memory, bool is_inputs)
{
    return is_inputs || memory->image.flags != CL_MEM_READ_ONLY ? memory->size : 0;
}

static bool store_memories(struct recorder *recorder, struct traced_call *call,
                           const struct open_launch *open, struct recorded_snapshot *snapshot)
{
    struct chunk_store *store = &recorder->store;
    const bool is_inputs = call->event.kind == EVENT_INPUTS;
    const uint64_t taken = recorder->index_size + ROOM_FOR_END;
    const uint64_t limit = recorder->limit > taken ? recorder->limit - taken : 0;
    AUTO(text_free) struct text digests = {0};
    uint64_t length = 0;
    EACH (memory, open->memories, open->memory_count)
        length += captured_digests_size(size_read(memory, is_inputs));
    if (length && (!ask(call, QUESTION(ASK_BYTES, 0, call->event.arguments[3], length), &digests) ||
                   digests.length != length))
        return false;
    struct captured_contents captured = {call->event.arguments[2], 0, text_view(&digests)};
    enum store_result result = STORE_DONE;
    for (size_t i = 0; result == STORE_DONE && i < open->memory_count; i++) {
        struct recorded_contents *contents = APPEND(snapshot->memories, snapshot->memory_count);
        captured.size = size_read(&open->memories[i], is_inputs);
        if (captured.size)
            result = chunk_store_add(store, call, captured, limit, contents);
        captured.address += captured.size;
        captured.digests += captured_digests_size(captured.size);
    }
    if (result == STORE_IS_FULL)
        stop_at_limit(recorder);
    else if (result == STORE_CANNOT_WRITE)
        stop_at_error(recorder, store->path, store->size);
    return result == STORE_DONE;
}

/* Returns whether the snapshot is in the recording, with its memories. */
static bool take_snapshot(struct recorder *recorder, struct traced_call *call,
                          const struct open_launch *open, bool is_inputs)
{
    const int status = (int)call->event.status;
    struct recorded_snapshot snapshot = {
        open->number, .obstacle = copy_string(obstacle_text(call->event.arguments[1])),
        .error = status == CL_SUCCESS ? NULL : error_name(status)};
    struct recording_line line = {0};
    *(is_inputs ? &line.inputs : &line.outputs) = &snapshot;
    const bool has_memories = !snapshot.obstacle && !snapshot.error;
    const bool is_written = (!has_memories || store_memories(recorder, call, open, &snapshot)) &&
                            write_line(recorder, line);
    if (is_written && snapshot.obstacle && !snapshot.error)
        count_obstacle(recorder, snapshot.obstacle);
    codec_release(&recorded_snapshot_codec, &snapshot);
    return is_written && has_memories;
}

static void take_memory(struct recorder *recorder, struct traced_call *call)
{
    struct open_launch *open = NULL;
    EACH (candidate, recorder->open, recorder->open_count)
        if (candidate->process == call->event.process && candidate->id == call->event.arguments[0])
            open = candidate;
    if (!open)
        return;
    if (call->event.kind == EVENT_INPUTS) {
        open->has_inputs = take_snapshot(recorder, call, open, true);
        recorder->summary->recorded += open->has_inputs;
        recorder->summary->from_binaries += open->has_inputs && open->is_from_binary;
        return;
    }
    if (open->has_inputs)
        take_snapshot(recorder, call, open, false);
    free(open->memories);
    *open = recorder->open[--recorder->open_count];
}

void recorder_take(struct recorder *recorder, struct traced_call *call)
{
    if (recorder->summary && !recorder->summary->stopped)
        (call->event.kind == EVENT_LAUNCH ? take_launch : take_memory)(recorder, call);
    if (!recorder->summary || recorder->summary->stopped)
        call->instruction = STOP_RECORDING;
}

void recorder_finish(struct recorder *recorder)
{
    struct recording_summary *summary = recorder->summary;
    if (!summary || !recorder->index_size)
        return;
    /* A process that died as it wrote has left the file shorter than it is said to be. */
    file_truncate(recorder->store.path, recorder->store.size);
    /* A failure to write this line must not change the reason that it has. */
    AUTO_FREE char *stopped = copy_string(summary->stopped);
    struct recording_end end = {summary->launches, recorder->store.size, stopped};
    write_line(recorder, (struct recording_line){.end = &end});
    summary->bytes = recorder->index_size + recorder->store.size;
}

void recorder_free(struct recorder *recorder)
{
    EACH (open, recorder->open, recorder->open_count)
        free(open->memories);
    free(recorder->open);
    free(recorder->index_path);
    chunk_store_free(&recorder->store);
}
