/* Reads the index of a recording. */
#include "replay/recording.h"

#include "os/file.h"
#include "replay/pixels.h"

#include <inttypes.h>

static bool is_sound_argument(const struct recorded_argument *argument,
                              const struct recorded_launch *launch)
{
    if (argument->kind != RECORDED_MEMORY)
        return argument->kind != RECORDED_UNKNOWN &&
               (argument->kind != RECORDED_VALUE ||
                (argument->size && argument->value.length == argument->size));
    if (argument->memory >= launch->memory_count)
        return false;
    const struct recorded_memory *memory = &launch->memories[argument->memory];
    return argument->size && argument->size <= memory->size &&
           argument->offset <= memory->size - argument->size &&
           (!memory->image.type || argument->size == memory->size);
}

static bool is_sound_launch(const struct recorded_launch *launch)
{
    const size_t axes = launch->global.axes;
    bool is_sound = launch->program && axes && !has_empty_axis(&launch->global) &&
                    (!launch->local.axes || launch->local.axes == axes) &&
                    (!launch->offset.axes || launch->offset.axes == axes);
    EACH (argument, launch->arguments, launch->argument_count)
        is_sound &= is_sound_argument(argument, launch);
    EACH (memory, launch->memories, launch->memory_count)
        is_sound &=
            memory->size && (!memory->image.type || image_has_size(&memory->image, memory->size));
    return launch->kernel && (launch->obstacle || is_sound);
}

static const char *intern(struct recording *recording, const char *name)
{
    return name ? map_put(&recording->names, name)->key : NULL;
}

static bool take_launch(struct recording *recording, const struct recorded_launch *launch,
                        struct slice place)
{
    if (launch->number != recording->count + 1 || !is_sound_launch(launch))
        return false;
    *APPEND(recording->entries, recording->count) = (struct recording_entry){
        place, .kernel = intern(recording, launch->kernel),
        .program = intern(recording, launch->obstacle ? NULL : launch->program)};
    return true;
}

/* False if the line does not belong where it stands. */
static bool take_line(struct recording *recording, const struct recording_line *line,
                      struct slice place)
{
    const struct recorded_snapshot *snapshot = line->inputs ? line->inputs : line->outputs;
    if (!!line->launch + !!line->inputs + !!line->outputs + !!line->end != 1)
        return false;
    if (line->launch)
        return take_launch(recording, line->launch, place);
    if (line->end) {
        recording->is_cut = false;
        recording->data_size = line->end->data_size;
        recording->stopped = copy_string(line->end->stopped);
        return line->end->launches == recording->count;
    }
    if (!snapshot || !snapshot->number || snapshot->number > recording->count)
        return false;
    struct recording_entry *entry = &recording->entries[snapshot->number - 1];
    *(line->inputs ? &entry->inputs : &entry->outputs) = place;
    return true;
}

static bool take_header(struct recording *recording, const struct recording_header *header,
                        struct text *error)
{
    if (!header || !header->version || !equal(header->format, RECORDING_FORMAT))
        return fail(error, "%s is damaged, or is no recording: it lacks its first line",
                    recording->index_path);
    if (header->version != RECORDING_VERSION)
        return fail(error,
                    "%s has format %" PRIu64 ", and this clprobe reads format %d; use a newer one",
                    recording->index_path, header->version, RECORDING_VERSION);
    recording->is_little_endian = header->is_little_endian;
    return true;
}

/* The header is read before its check, which a later format may make in another way. */
static bool read_line(struct recording *recording, struct slice place, size_t number,
                      uint64_t *check, struct text *error)
{
    const char *bytes = recording->index.data + place.offset;
    AUTO(recording_line_free) struct recording_line line = {0};
    AUTO_JS js *object = js_parse(bytes, place.length, NULL);
    const bool is_first = *check == HASH_START;
    codec_decode(&recording_line_codec, &line, object);
    if (is_first && !take_header(recording, line.header, error))
        return false;
    if (!recording_check_line(bytes, place.length, check))
        return fail(
            error,
            "%s:%zu: the recording is damaged: this line has changed, or one before it is missing",
            recording->index_path, number);
    return is_first || (recording->is_cut && take_line(recording, &line, place)) ||
           fail(error, "%s:%zu: the recording is damaged: this line makes no sense",
                recording->index_path, number);
}

bool recording_parse(struct recording *recording, struct text *error)
{
    const struct text *index = &recording->index;
    uint64_t check = HASH_START;
    recording->is_cut = true;
    for (size_t at = 0, number = 1; at < index->length; number++) {
        const char *end = memchr(index->data + at, '\n', index->length - at);
        struct slice line = {at, end ? (size_t)(end - index->data) - at : index->length - at};
        at += line.length + 1;
        while (line.length && strchr(" \t\r", index->data[line.offset + line.length - 1]))
            line.length--;
        /* A last line that is not whole is where the file was cut. */
        uint64_t ahead = check;
        const bool is_torn = !end && check != HASH_START &&
                             !recording_check_line(index->data + line.offset, line.length, &ahead);
        if (line.length && !is_torn && !read_line(recording, line, number, &check, error))
            return false;
    }
    return check != HASH_START || take_header(recording, NULL, error);
}

static bool read_index(struct recording *recording, const char *directory, struct text *error)
{
    AUTO(text_free) struct text reason = {0};
    if (!is_directory(directory))
        return fail(error,
                    "%s is not a directory; 'clprobe trace --launches COMMAND' makes a recording",
                    directory);
    if (!path_exists(recording->index_path))
        return fail(
            error,
            "%s has no recording of launches; make one with 'clprobe trace --launches COMMAND'",
            directory);
    if (!is_regular_file(recording->index_path))
        return fail(error, "%s is not a regular file", recording->index_path);
    return (file_read(recording->index_path, SIZE_MAX / 2, &recording->index, &reason) &&
            saved_text_to_utf8(&recording->index, &reason)) ||
           fail(error, "cannot read the recording %s: %s", recording->index_path,
                text_view(&reason));
}

bool recording_open(struct recording *recording, const char *directory, struct text *error)
{
    *recording = (struct recording){path_join(directory, RECORDING_INDEX),
                                    path_join(directory, RECORDING_DATA)};
    if (!read_index(recording, directory, error) || !recording_parse(recording, error))
        return false;
    const struct file_facts data = file_facts_of(recording->data_path);
    if (!data.is_regular)
        return fail(error, "the recording is damaged: %s is missing", recording->data_path);
    if (data.size < recording->data_size)
        return fail(error, "the recording is cut: %s has %" PRIu64 " of its %" PRIu64 " bytes",
                    recording->data_path, data.size, recording->data_size);
    return recording->is_little_endian == HOST_IS_LITTLE_ENDIAN ||
           fail(error,
                "%s was recorded on a machine of the other byte order, and clprobe does not "
                "convert values",
                directory);
}

void recording_close(struct recording *recording)
{
    free(recording->index_path);
    free(recording->data_path);
    free(recording->entries);
    free(recording->stopped);
    text_free(&recording->index);
    map_free(&recording->names);
}
