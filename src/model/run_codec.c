/* A run as the report has it. */
#include "model/run.h"

static const char *const stage_names[] = {NULL,     "check", "context", "queue",  "build",
                                          "launch", "read",  "compare", "release"};
const struct codec run_stage_codec = ENUM_CODEC(stage_names, RUN_STAGE_NONE);

static js *encode_name(const void *value)
{
    return codec_encode(&string_codec, value);
}

/* A damaged report may lack any name. */
static void decode_name(void *value, const js *json)
{
    *(char **)value = xstrdup(string_or(js_as_text(json), "?"));
}

static const struct codec name_codec = {sizeof(char *), .encode = encode_name, decode_name,
                                        free_pointee};

static js *encode_rough(const void *value)
{
    return js_real(*(const double *)value, ERROR_DIGITS);
}

/* An infinite error is a string. */
static void decode_rough(void *value, const js *json)
{
    *(double *)value = js_as_text(json) ? strtod(js_as_text(json), NULL) : js_as_real(json);
}

static const struct codec rough_codec = {sizeof(double), .encode = encode_rough, decode_rough};

static const struct field number_fields[] = {
    FIELD(struct wrong_number, index, "index", ALWAYS),
    FIELD(struct wrong_number, actual, "actual", ALWAYS),
    FIELD(struct wrong_number, expected, "expected", ALWAYS),
    FIELD(struct wrong_number, member, "member", OMIT_IF_EMPTY),
    {0},
};
static const struct codec number_codec = STRUCT_CODEC(struct wrong_number, number_fields);

static const struct field mismatch_fields[] = {
    FIELD(struct mismatch, count, "count", ALWAYS),
    FIELD(struct mismatch, total, "total", ALWAYS),
    FIELD_ARRAY(struct mismatch, first, first_count, "first", &number_codec, ALWAYS),
    FIELD_ARRAY(struct mismatch, worst, worst_count, "worst", &number_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct mismatch, max_absolute_error, "max_abs_error", &rough_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct mismatch, max_relative_error, "max_rel_error", &rough_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct mismatch, argument, "argument", &name_codec, ALWAYS),
    FIELD(struct mismatch, against, "against", ALWAYS),
    FIELD(struct mismatch, read_as, "read_as", OMIT_IF_EMPTY),
    {0},
};
const struct codec mismatch_codec = STRUCT_CODEC(struct mismatch, mismatch_fields);

static const struct field overrun_fields[] = {
    FIELD_AS(struct overrun, argument, "argument", &name_codec, ALWAYS),
    FIELD(struct overrun, size, "size", ALWAYS),
    FIELD(struct overrun, byte, "byte", ALWAYS),
    FIELD(struct overrun, is_read, "read", OMIT_IF_EMPTY),
    {0},
};
const struct codec overrun_codec = STRUCT_CODEC(struct overrun, overrun_fields);

static const struct field unwritten_fields[] = {
    FIELD_AS(struct unwritten, argument, "argument", &name_codec, ALWAYS),
    FIELD(struct unwritten, count, "count", ALWAYS),
    FIELD(struct unwritten, total, "total", ALWAYS),
    FIELD(struct unwritten, first, "first", ALWAYS),
    FIELD(struct unwritten, partly, "partly", OMIT_IF_EMPTY),
    {0},
};
static const struct codec unwritten_codec = STRUCT_CODEC(struct unwritten, unwritten_fields);

static const struct field row_fields[] = {
    FIELD_AS(struct sweep_row, local, "local", &range_codec, ALWAYS),
    FIELD(struct sweep_row, kernel_seconds, "kernel_seconds", NULL_IF_EMPTY),
    FIELD(struct sweep_row, min_kernel_seconds, "min_kernel_seconds", NULL_IF_EMPTY),
    FIELD_AS(struct sweep_row, outcome, "status", &outcome_codec, ALWAYS),
    {0},
};
static const struct codec row_codec = STRUCT_CODEC(struct sweep_row, row_fields);

/* encode_run adds the printed buffers, and takes away the keys that a run of its kind lacks. */
static const struct field run_fields[] = {
    FIELD_AS(struct run, device, "device", &name_codec, ALWAYS),
    FIELD_AS(struct run, kernel, "kernel", &name_codec, ALWAYS),
    FIELD(struct run, feature, "feature", OMIT_IF_EMPTY),
    FIELD_AS(struct run, offered, "offered", &answer_codec, ALWAYS),
    FIELD_INLINE(struct run, verdict, &work_verdict_codec),
    FIELD_AS(struct run, stage, "stage", &run_stage_codec, ALWAYS),
    FIELD(struct run, error, "error", ALWAYS),
    FIELD_AS(struct run, global, "global", &range_codec, ALWAYS),
    FIELD_AS(struct run, local, "local", &range_codec, ALWAYS),
    FIELD_AS(struct run, offset, "offset", &range_codec, ALWAYS),
    FIELD(struct run, build_seconds, "build_seconds", NULL_IF_EMPTY),
    FIELD(struct run, kernel_seconds, "kernel_seconds", NULL_IF_EMPTY),
    FIELD(struct run, min_kernel_seconds, "min_kernel_seconds", OMIT_IF_EMPTY),
    FIELD(struct run, repeats, "repeats", OMIT_IF_EMPTY),
    FIELD(struct run, size, "size", OMIT_IF_EMPTY),
    FIELD_AS(struct run, gigabytes_per_second, "gigabytes_per_second", &rough_codec, OMIT_IF_EMPTY),
    FIELD_ARRAY(struct run, mismatches, mismatch_count, "mismatches", &mismatch_codec, ALWAYS),
    FIELD_ARRAY(struct run, overruns, overrun_count, "overruns", &overrun_codec, ALWAYS),
    FIELD(struct run, unguarded, "unguarded", OMIT_IF_EMPTY),
    FIELD(struct run, log, "log", OMIT_IF_EMPTY),
    FIELD(struct run, printed, "printed", OMIT_IF_EMPTY),
    FIELD(struct run, output, "output", OMIT_IF_EMPTY),
    FIELD(struct run, defaults, "defaults", ALWAYS),
    FIELD(struct run, warnings, "warnings", ALWAYS),
    FIELD(struct run, expected, "expected", OMIT_IF_EMPTY),
    FIELD(struct run, compared_with, "compared_with", OMIT_IF_EMPTY),
    FIELD_ARRAY(struct run, unwritten, unwritten_count, "unwritten", &unwritten_codec, ALWAYS),
    FIELD_ARRAY(struct run, sweep, sweep_count, "sweep", &row_codec, OMIT_IF_EMPTY),
    FIELD_POINTER(struct run, diagnostics, "diagnostics", &diagnostics_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec run_fields_codec = STRUCT_CODEC(struct run, run_fields);

static js *encode_run(const void *value)
{
    static const char *const users_only[] = {"defaults", "warnings", "texts", "vector_widths",
                                             "structures"};
    const struct run *run = value;
    js *json = codec_encode(&run_fields_codec, run);
    js *texts = js_set(json, "texts", js_object());
    js *widths = js_set(json, "vector_widths", js_object());
    js *structures = js_set(json, "structures", js_object());
    js *outputs = js_set(json, "outputs", js_object());
    EACH (buffer, run->buffers, run->buffer_count) {
        js_set(outputs, buffer->name, js_share(buffer->numbers));
        if (buffer->text)
            js_set(texts, buffer->name, js_share(buffer->text));
        if (buffer->vector_width > 1)
            js_set_uint(widths, buffer->name, buffer->vector_width);
        if (buffer->structures)
            js_set(structures, buffer->name, js_share(buffer->structures));
    }
    for (size_t i = 0; !run->is_users && i < COUNT_OF(users_only); i++)
        js_remove(json, users_only[i]);
    if (!run->feature)
        js_remove(json, "offered");
    if (!run->unwritten_is_known)
        js_remove(json, "unwritten");
    return json;
}

static void decode_run(void *value, const js *json)
{
    struct run *run = value;
    codec_decode(&run_fields_codec, run, json);
    run->is_users = js_has(json, "defaults");
    run->unwritten_is_known = js_has(json, "unwritten");
}

static void release_run(void *value)
{
    struct run *run = value;
    EACH (buffer, run->buffers, run->buffer_count) {
        free(buffer->name);
        js_free(buffer->numbers);
        js_free(buffer->structures);
        js_free(buffer->text);
    }
    free(run->buffers);
    codec_release(&run_fields_codec, run);
}

const struct codec run_codec = {sizeof(struct run), .encode = encode_run, decode_run, release_run};

static const struct field runs_fields[] = {
    FIELD_ARRAY(struct runs, items, count, "runs", &run_codec, ALWAYS),
    {0},
};
const struct codec runs_codec = STRUCT_CODEC(struct runs, runs_fields);
