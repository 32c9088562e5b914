#include "model/null_platform.h"

const struct constant null_device_types[] = {
    {1, "DEFAULT"}, {2, "CPU"}, {4, "GPU"}, {8, "ACCELERATOR"}, {16, "CUSTOM"}, {0xFFFFFFFF, "ALL"},
};

static const struct field answer_fields[] = {
    FIELD(struct null_answer, is_skipped, "skipped", ALWAYS),
    FIELD(struct null_answer, error, "code", ALWAYS),
    FIELD(struct null_answer, platform, "platform", ALWAYS),
    FIELD(struct null_answer, suffix, "suffix", ALWAYS),
    FIELD(struct null_answer, devices, "devices", ALWAYS),
    FIELD(struct null_answer, empty_platforms, "empty_platforms", ALWAYS),
    {0},
};
const struct codec null_answer_codec = STRUCT_CODEC(struct null_answer, answer_fields);

static const struct field record_fields[] = {
    FIELD_POINTER(struct null_record, answer, "answer", &null_answer_codec, ALWAYS),
    {0},
};
const struct codec null_record_codec = STRUCT_CODEC(struct null_record, record_fields);

void null_answers_free(struct null_answers *answers)
{
    EACH (answer, answers->items, answers->count)
        codec_release(&null_answer_codec, answer);
    free(answers->items);
    free(answers->problem);
}
