#include "model/driver_order.h"

static const struct field address_fields[] = {
    FIELD(struct device_address, platform, "platform", ALWAYS),
    FIELD(struct device_address, device, "device", ALWAYS),
    {0},
};
const struct codec device_address_codec = STRUCT_CODEC(struct device_address, address_fields);

static const struct field query_fields[] = {
    FIELD_INLINE(struct query_order, address, &device_address_codec),
    FIELD(struct query_order, of_device, "of_device", ALWAYS),
    FIELD(struct query_order, names, "names", ALWAYS),
    {0},
};
const struct codec query_order_codec = STRUCT_CODEC(struct query_order, query_fields);

static const struct field record_fields[] = {
    FIELD(struct query_record, property, "property", ALWAYS),
    FIELD(struct query_record, value, "value", OMIT_IF_EMPTY),
    FIELD(struct query_record, error, "error", OMIT_IF_EMPTY),
    FIELD(struct query_record, packed, "packed", OMIT_IF_EMPTY),
    {0},
};
const struct codec query_record_codec = STRUCT_CODEC(struct query_record, record_fields);

static const struct field formats_fields[] = {
    FIELD_INLINE(struct formats_order, address, &device_address_codec),
    FIELD(struct formats_order, version, "version", ALWAYS),
    {0},
};
const struct codec formats_order_codec = STRUCT_CODEC(struct formats_order, formats_fields);

static const struct field answer_fields[] = {
    FIELD(struct driver_answer, path, "path", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, name, "name", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, version, "version", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, vendor, "vendor", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, opencl_version, "opencl_version", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, count, "count", OMIT_IF_EMPTY),
    FIELD_AS(struct driver_answer, cause, "cause", &code_codec, OMIT_IF_EMPTY),
    FIELD(struct driver_answer, detail, "detail", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, formats, "formats", OMIT_IF_EMPTY),
    FIELD(struct driver_answer, error, "error", OMIT_IF_EMPTY),
    {0},
};
const struct codec driver_answer_codec = STRUCT_CODEC(struct driver_answer, answer_fields);

void query_order_free(struct query_order *order)
{
    codec_release(&query_order_codec, order);
}

void query_record_free(struct query_record *record)
{
    codec_release(&query_record_codec, record);
}

struct driver_answer driver_answer_decode(const js *records)
{
    struct driver_answer answer = {0};
    codec_decode(&driver_answer_codec, &answer, records);
    return answer;
}

void driver_answer_free(struct driver_answer *answer)
{
    codec_release(&driver_answer_codec, answer);
}

js *order_encode(const char *operation, const struct codec *codec, const void *order)
{
    js *fields = codec ? codec_encode(codec, order) : js_object();
    js_set_text(fields, "op", operation);
    return fields;
}
