#include "model/recording.h"

#include <inttypes.h>
#include <stdio.h>

static const char digits[] = "0123456789abcdef";

static js *encode_hex(const void *value)
{
    const struct text *bytes = value;
    AUTO_FREE char *hex = xcalloc(2 * bytes->length + 1, 1);
    for (size_t i = 0; i < 2 * bytes->length; i++)
        hex[i] = digits[((unsigned char)bytes->data[i / 2] >> (i % 2 ? 0 : 4)) & 0xF];
    return bytes->length ? js_string(hex) : NULL;
}

static void decode_hex(void *value, const js *json)
{
    const char *hex = string_or(js_as_text(json), "");
    for (size_t left = strspn(hex, digits) / 2; left; left--, hex += 2)
        text_char(value, (char)((strchr(digits, hex[0]) - digits) * 16 +
                                (strchr(digits, hex[1]) - digits)));
}

static void release_hex(void *value)
{
    text_free(value);
}

static const struct codec hex_codec = {sizeof(struct text), .encode = encode_hex, decode_hex,
                                       release_hex};

static const struct field header_fields[] = {
    FIELD(struct recording_header, format, "format", ALWAYS),
    FIELD(struct recording_header, version, "format_version", ALWAYS),
    FIELD(struct recording_header, is_little_endian, "little_endian", ALWAYS),
    {0},
};
static const struct codec header_codec = STRUCT_CODEC(struct recording_header, header_fields);

static const char *const kind_names[] = {NULL, "value", "size", "memory", "sampler"};
static const struct codec kind_codec = ENUM_CODEC(kind_names, RECORDED_UNKNOWN);

static const struct field argument_fields[] = {
    FIELD_AS(struct recorded_argument, kind, "kind", &kind_codec, ALWAYS),
    FIELD(struct recorded_argument, size, "size", ALWAYS),
    FIELD_AS(struct recorded_argument, value, "value", &hex_codec, OMIT_IF_EMPTY),
    FIELD(struct recorded_argument, memory, "memory", OMIT_IF_EMPTY),
    FIELD(struct recorded_argument, offset, "offset", OMIT_IF_EMPTY),
    FIELD(struct recorded_argument, sampler.normalized, "normalized", OMIT_IF_EMPTY),
    FIELD(struct recorded_argument, sampler.addressing, "addressing", OMIT_IF_EMPTY),
    FIELD(struct recorded_argument, sampler.filter, "filter", OMIT_IF_EMPTY),
    {0},
};
static const struct codec argument_codec = STRUCT_CODEC(struct recorded_argument, argument_fields);

static const struct field memory_fields[] = {
    FIELD(struct recorded_memory, size, "size", ALWAYS),
    FIELD(struct recorded_memory, image.flags, "flags", ALWAYS),
    FIELD(struct recorded_memory, image.type, "image_type", OMIT_IF_EMPTY),
    FIELD(struct recorded_memory, image.channel_order, "channel_order", OMIT_IF_EMPTY),
    FIELD(struct recorded_memory, image.channel_type, "channel_type", OMIT_IF_EMPTY),
    FIELD_AS(struct recorded_memory, image.extent, "extent", &range_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec memory_codec = STRUCT_CODEC(struct recorded_memory, memory_fields);

static const struct field launch_fields[] = {
    FIELD(struct recorded_launch, number, "number", ALWAYS),
    FIELD(struct recorded_launch, kernel, "kernel", ALWAYS),
    FIELD(struct recorded_launch, program, "program", OMIT_IF_EMPTY),
    FIELD(struct recorded_launch, has_variables, "program_variables", OMIT_IF_EMPTY),
    FIELD(struct recorded_launch, device_name, "device", ALWAYS),
    FIELD(struct recorded_launch, driver_version, "driver_version", ALWAYS),
    FIELD_AS(struct recorded_launch, global, "global", &range_codec, ALWAYS),
    FIELD_AS(struct recorded_launch, local, "local", &range_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct recorded_launch, offset, "offset", &range_codec, OMIT_IF_EMPTY),
    FIELD_ARRAY(struct recorded_launch, arguments, argument_count, "arguments", &argument_codec,
                OMIT_IF_EMPTY),
    FIELD_ARRAY(struct recorded_launch, memories, memory_count, "memories", &memory_codec,
                OMIT_IF_EMPTY),
    FIELD(struct recorded_launch, obstacle, "not_recorded", OMIT_IF_EMPTY),
    {0},
};
const struct codec recorded_launch_codec = STRUCT_CODEC(struct recorded_launch, launch_fields);

static const struct field piece_fields[] = {
    FIELD(struct recorded_piece, at, "at", ALWAYS),
    FIELD(struct recorded_piece, length, "length", ALWAYS),
    FIELD(struct recorded_piece, times, "times", ALWAYS),
    {0},
};
static const struct codec piece_codec = STRUCT_CODEC(struct recorded_piece, piece_fields);

static const struct field contents_fields[] = {
    FIELD_ARRAY(struct recorded_contents, pieces, piece_count, "pieces", &piece_codec,
                OMIT_IF_EMPTY),
    FIELD_AS(struct recorded_contents, digest, "digest", &hex_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec contents_codec = STRUCT_CODEC(struct recorded_contents, contents_fields);

static const struct field snapshot_fields[] = {
    FIELD(struct recorded_snapshot, number, "number", ALWAYS),
    FIELD_ARRAY(struct recorded_snapshot, memories, memory_count, "memories", &contents_codec,
                OMIT_IF_EMPTY),
    FIELD(struct recorded_snapshot, obstacle, "not_recorded", OMIT_IF_EMPTY),
    FIELD(struct recorded_snapshot, error, "error", OMIT_IF_EMPTY),
    {0},
};
const struct codec recorded_snapshot_codec =
    STRUCT_CODEC(struct recorded_snapshot, snapshot_fields);

static const struct field end_fields[] = {
    FIELD(struct recording_end, launches, "launches", ALWAYS),
    FIELD(struct recording_end, data_size, "data_size", ALWAYS),
    FIELD(struct recording_end, stopped, "stopped", OMIT_IF_EMPTY),
    {0},
};
static const struct codec end_codec = STRUCT_CODEC(struct recording_end, end_fields);

#define LINE(member, codec) \
    FIELD_POINTER(struct recording_line, member, #member, &(codec), OMIT_IF_EMPTY)
static const struct field line_fields[] = {
    LINE(header, header_codec),
    LINE(launch, recorded_launch_codec),
    LINE(inputs, recorded_snapshot_codec),
    LINE(outputs, recorded_snapshot_codec),
    LINE(end, end_codec),
    {0},
};
const struct codec recording_line_codec = STRUCT_CODEC(struct recording_line, line_fields);

void recording_line_free(struct recording_line *line)
{
    codec_release(&recording_line_codec, line);
}

/* It takes the place of the object's brace. */
#define LINE_START "{\"check\":\"%016" PRIx64 "\","
enum { LINE_START_LENGTH = sizeof "{\"check\":\"0123456789abcdef\"," - 1 };

void recording_add_line(struct text *index, uint64_t *check, const char *object, size_t length)
{
    *check = hash_bytes(*check, object + 1, length - 1);
    text_format(index, LINE_START, *check);
    text_add(index, object + 1, length - 1);
    text_char(index, '\n');
}

bool recording_check_line(const char *line, size_t length, uint64_t *check)
{
    char start[LINE_START_LENGTH + 1];
    if (length < LINE_START_LENGTH)
        return false;
    *check = hash_bytes(*check, line + LINE_START_LENGTH, length - LINE_START_LENGTH);
    snprintf(start, sizeof start, LINE_START, *check);
    return memcmp(line, start, LINE_START_LENGTH) == 0;
}

bool launch_has_image(const struct recorded_launch *launch)
{
    EACH (memory, launch->memories, launch->memory_count)
        if (memory->image.type)
            return true;
    return false;
}
