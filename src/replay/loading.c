/* Loads one launch of a recording, with its memory. */
#include "replay/recording.h"

#include "base/digest.h"
#include "os/file.h"

#include <inttypes.h>

static struct recording_line decode_line(const struct recording *recording, struct slice place)
{
    struct recording_line line = {0};
    AUTO_JS js *object =
        place.length ? js_parse(recording->index.data + place.offset, place.length, NULL) : NULL;
    codec_decode(&recording_line_codec, &line, object);
    return line;
}

static bool has_digest(const char *bytes, size_t size, const struct text *wanted)
{
    AUTO(text_free) struct text digests = {0};
    for (size_t at = 0; at < size; at += RECORDING_CHUNK_SIZE) {
        const struct digest digest =
            digest_of(bytes + at, size_min(RECORDING_CHUNK_SIZE, size - at));
        text_add(&digests, digest.bytes, sizeof digest.bytes);
    }
    const struct digest whole = digest_of(text_view(&digests), digests.length);
    return wanted->length == sizeof whole.bytes &&
           memcmp(wanted->data, whole.bytes, sizeof whole.bytes) == 0;
}

static bool read_contents(const char *path, const struct recorded_contents *contents, size_t size,
                          char **bytes, struct text *reason)
{
    size_t done = 0;
    *bytes = xcalloc(size, 1);
    EACH (piece, contents->pieces, contents->piece_count) {
        if (!piece->length || !piece->times || piece->times > (size - done) / piece->length ||
            piece->at > INT64_MAX - piece->length)
            return fail(reason, "its pieces do not fit");
        const size_t length = (size_t)piece->length;
        if (!file_read_part(path, piece->at, *bytes + done, length, reason))
            return false;
        for (size_t i = 1; i < piece->times; i++)
            memcpy(*bytes + done + i * length, *bytes + done, length);
        done += length * (size_t)piece->times;
    }
    return (done == size && has_digest(*bytes, size, &contents->digest)) ||
           fail(reason, "the bytes are not those that were recorded");
}

/* Memory that a kernel may only read is not read again after it. */
static bool is_unchanged(const struct recorded_contents *before,
                         const struct recorded_contents *after)
{
    return !after->piece_count || (after->digest.length == before->digest.length &&
                                   memcmp(text_view(&after->digest), text_view(&before->digest),
                                          before->digest.length) == 0);
}

/* `outputs` is NULL without a result. */
static bool read_memories(const char *path, struct loaded_launch *loaded,
                          const struct recorded_snapshot *inputs,
                          const struct recorded_snapshot *outputs, struct text *reason)
{
    const size_t count = loaded->launch.memory_count;
    if (inputs->memory_count != count || (outputs && outputs->memory_count != count))
        return fail(reason, "some of it is missing");
    loaded->memories = xcalloc(count, sizeof *loaded->memories);
    for (size_t i = 0; i < count; i++) {
        struct loaded_memory *memory = &loaded->memories[i];
        const size_t size = loaded->launch.memories[i].size;
        if (!read_contents(path, &inputs->memories[i], size, &memory->before, reason))
            return false;
        if (outputs && is_unchanged(&inputs->memories[i], &outputs->memories[i]))
            memory->after = memory->before;
        else if (outputs &&
                 !read_contents(path, &outputs->memories[i], size, &memory->after, reason))
            return false;
    }
    return true;
}

static const char *what_ended(const struct recording *recording)
{
    return recording->stopped  ? "the recording stopped"
           : recording->is_cut ? "the recording was cut"
                               : "the application ended";
}

static bool fits(const struct recorded_launch *launch, uint64_t limit)
{
    EACH (memory, launch->memories, launch->memory_count) {
        if (memory->size > limit)
            return false;
        limit -= memory->size;
    }
    return true;
}

static char *find_obstacle(const struct recording *recording, const struct recorded_launch *launch,
                           const struct recorded_snapshot *inputs, uint64_t limit)
{
    if (launch->obstacle || (inputs && inputs->obstacle))
        return xformat("not recorded: %s", launch->obstacle ? launch->obstacle : inputs->obstacle);
    if (!inputs)
        return xformat("not recorded: %s before its inputs were saved", what_ended(recording));
    return fits(launch, limit) ? NULL : xstrdup("this machine has too little memory for its data");
}

static char *explain_missing_result(const struct recording *recording,
                                    const struct recorded_snapshot *outputs)
{
    if (!outputs)
        return xformat("%s before its result was saved", what_ended(recording));
    if (outputs->error)
        return xformat("in the application it failed with %s", outputs->error);
    return copy_string(outputs->obstacle);
}

bool recording_load(const struct recording *recording, uint64_t number, uint64_t limit,
                    struct loaded_launch *loaded, struct text *error)
{
    const struct recording_entry *entry = &recording->entries[number - 1];
    AUTO(recording_line_free) struct recording_line first = decode_line(recording, entry->launch);
    AUTO(recording_line_free) struct recording_line before = decode_line(recording, entry->inputs);
    AUTO(recording_line_free) struct recording_line after = decode_line(recording, entry->outputs);
    AUTO(text_free) struct text reason = {0};
    *loaded = (struct loaded_launch){
        *first.launch, .obstacle = find_obstacle(recording, first.launch, before.inputs, limit),
        .without_result = explain_missing_result(recording, after.outputs)};
    *first.launch = (struct recorded_launch){0};
    return loaded->obstacle ||
           read_memories(recording->data_path, loaded, before.inputs,
                         loaded->without_result ? NULL : after.outputs, &reason) ||
           fail(error,
                "the recording is damaged: cannot read the memory of launch %" PRIu64
                " from %s: %s",
                number, recording->data_path, text_view(&reason));
}

void loaded_launch_free(struct loaded_launch *loaded)
{
    EACH (memory, loaded->memories, loaded->launch.memory_count) {
        if (memory->after != memory->before)
            free(memory->after);
        free(memory->before);
    }
    free(loaded->memories);
    free(loaded->obstacle);
    free(loaded->without_result);
    codec_release(&recorded_launch_codec, &loaded->launch);
    *loaded = (struct loaded_launch){0};
}
