#include "model/build_order.h"

/* The order. */

static const char *const form_names[] = {"source", "il", "il_khr", "binary"};
static const struct codec form_codec = ENUM_CODEC(form_names, PROGRAM_SOURCE);

static const struct field slice_fields[] = {
    FIELD(struct slice, offset, "offset", ALWAYS),
    FIELD(struct slice, length, "length", ALWAYS),
    {0},
};
static const struct codec slice_codec = STRUCT_CODEC(struct slice, slice_fields);

static const struct field library_fields[] = {
    FIELD(struct library_step, inputs, "inputs", ALWAYS),
    FIELD(struct library_step, options, "options", ALWAYS),
    {0},
};
static const struct codec library_codec = STRUCT_CODEC(struct library_step, library_fields);

static const struct field compilation_fields[] = {
    FIELD_AS(struct compilation, form, "form", &form_codec, ALWAYS),
    FIELD(struct compilation, options, "options", ALWAYS),
    FIELD(struct compilation, directory, "directory", ALWAYS),
    FIELD_AS(struct compilation, headers, "headers", &text_map_codec, ALWAYS),
    FIELD(struct compilation, header_directory, "header_directory", ALWAYS),
    FIELD_ARRAY(struct compilation, libraries, library_count, "libraries", &library_codec, ALWAYS),
    {0},
};
const struct codec compilation_codec = STRUCT_CODEC(struct compilation, compilation_fields);

static const struct field spec_fields[] = {
    FIELD_AS(struct program_spec, form, "form", &form_codec, ALWAYS),
    FIELD(struct program_spec, options, "options", ALWAYS),
    FIELD(struct program_spec, link_options, "link_options", ALWAYS),
    FIELD(struct program_spec, link, "link", ALWAYS),
    FIELD(struct program_spec, compile_only, "compile_only", ALWAYS),
    FIELD(struct program_spec, directory, "directory", ALWAYS),
    FIELD(struct program_spec, search, "search", ALWAYS),
    FIELD_ARRAY(struct program_spec, parts, part_count, "parts", &slice_codec, ALWAYS),
    FIELD_ARRAY(struct program_spec, compilations, compilation_count, "compilations",
                &compilation_codec, ALWAYS),
    FIELD(struct program_spec, key, "key", ALWAYS),
    FIELD(struct program_spec, is_lasting, "lasting", OMIT_IF_EMPTY),
    {0},
};
const struct codec program_spec_codec = STRUCT_CODEC(struct program_spec, spec_fields);

static const struct field order_fields[] = {
    FIELD_AS(struct build_order, program, "program", &program_spec_codec, ALWAYS),
    FIELD(struct build_order, signatures, "signatures", ALWAYS),
    FIELD(struct build_order, resources, "resources", ALWAYS),
    FIELD(struct build_order, binary, "binary", ALWAYS),
    FIELD(struct build_order, assembly, "assembly", ALWAYS),
    FIELD(struct build_order, attributes, "attributes", ALWAYS),
    FIELD(struct build_order, local_memory, "local_memory", ALWAYS),
    FIELD(struct build_order, private_memory, "private_memory", ALWAYS),
    FIELD(struct build_order, each_kernel, "each_kernel", ALWAYS),
    FIELD(struct build_order, overloads, "overloads", ALWAYS),
    FIELD(struct build_order, ellipsis, "ellipsis", ALWAYS),
    {0},
};
const struct codec build_order_codec = STRUCT_CODEC(struct build_order, order_fields);

void program_spec_add_part(struct program_spec *spec, struct text *data, const void *bytes,
                           size_t length)
{
    *APPEND(spec->parts, spec->part_count) = (struct slice){data->length, length};
    text_add(data, bytes, length);
}

const struct compilation *program_spec_compilation(const struct program_spec *spec, size_t part)
{
    static const struct compilation none;
    return part < spec->compilation_count ? &spec->compilations[part] : &none;
}

void program_spec_free(struct program_spec *spec)
{
    codec_release(&program_spec_codec, spec);
}

/* The answer. Empty members are left out, so that a worker can send it in pieces. */

static const struct field failure_fields[] = {
    FIELD(struct order_failure, error, "error", OMIT_IF_EMPTY),
    FIELD(struct order_failure, call, "failed_call", OMIT_IF_EMPTY),
    {0},
};
const struct codec order_failure_codec = STRUCT_CODEC(struct order_failure, failure_fields);

void order_failure_free(struct order_failure *failure)
{
    codec_release(&order_failure_codec, failure);
}

static js *encode_seconds(const void *seconds)
{
    return js_real(*(const double *)seconds, 4);
}

static void decode_seconds(void *seconds, const js *json)
{
    *(double *)seconds = json ? js_as_real(json) : -1;
}

static const struct codec seconds_codec = {sizeof(double), .encode = encode_seconds,
                                           decode_seconds};

static const struct field answer_fields[] = {
    FIELD_INLINE(struct build_answer, failure, &order_failure_codec),
    FIELD(struct build_answer, skipped, "skipped", OMIT_IF_EMPTY),
    FIELD(struct build_answer, header_hint, "header_hint", OMIT_IF_EMPTY),
    FIELD_AS(struct build_answer, seconds, "build_seconds", &seconds_codec, OMIT_IF_EMPTY),
    FIELD(struct build_answer, failed_part, "failed_part", OMIT_IF_EMPTY),
    FIELD(struct build_answer, failed_library, "failed_library", OMIT_IF_EMPTY),
    FIELD_AS(struct build_answer, opened, "opened", &number_map_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct build_answer, opens_complete, "opens_complete", &answer_codec, OMIT_IF_EMPTY),
    {0},
};
const struct codec build_answer_codec = STRUCT_CODEC(struct build_answer, answer_fields);

void build_answer_free(struct build_answer *answer)
{
    codec_release(&build_answer_codec, answer);
}

/* A record has one key, which tells its kind. */
static const char *const record_keys[] = {NULL, "kernel", "log", "binary", "assembly"};

static js *encode_record(const void *value)
{
    const struct build_record *record = value;
    js *json = js_object();
    js *content =
        js_set(json, record_keys[record->kind],
               record->kind == RECORD_KERNEL ? codec_encode(&kernel_codec, &record->kernel)
                                             : js_uint(record->compilation));
    if (record->kernel.takes_image)
        js_set(content, "takes_image", js_bool(true));
    return json;
}

static void decode_record(void *value, const js *json)
{
    struct build_record *record = value;
    for (enum build_record_kind kind = RECORD_KERNEL; kind <= RECORD_ASSEMBLY; kind++)
        if (js_has(json, record_keys[kind]))
            record->kind = kind;
    record->compilation = (size_t)js_uint_or(json, record_keys[RECORD_LOG], 0);
    if (record->kind == RECORD_KERNEL)
        codec_decode(&kernel_codec, &record->kernel, js_get(json, record_keys[RECORD_KERNEL]));
}

const struct codec build_record_codec = {sizeof(struct build_record), .encode = encode_record,
                                         decode_record};
