#include "model/targets.h"

static const struct field target_fields[] = {
    FIELD(struct offline_target, id, "id", ALWAYS),
    FIELD(struct offline_target, description, "description", ALWAYS),
    FIELD(struct offline_target, compiler, "compiler", ALWAYS),
    FIELD(struct offline_target, version, "version", ALWAYS),
    FIELD(struct offline_target, exact, "exact", ALWAYS),
    FIELD(struct offline_target, warning, "warning", OMIT_IF_EMPTY),
    {0},
};
const struct codec offline_target_codec = STRUCT_CODEC(struct offline_target, target_fields);

static const struct field family_fields[] = {
    FIELD(struct offline_family, title, "title", ALWAYS),
    FIELD(struct offline_family, names, "names", ALWAYS),
    FIELD(struct offline_family, problem, "problem", ALWAYS),
    FIELD(struct offline_family, targets, "targets", ALWAYS),
    {0},
};
static const struct codec family_codec = STRUCT_CODEC(struct offline_family, family_fields);

static const struct field all_fields[] = {
    FIELD_ARRAY(struct offline_targets, items, count, "targets", &offline_target_codec, ALWAYS),
    FIELD_ARRAY(struct offline_targets, families, family_count, "target_families", &family_codec,
                OMIT_IF_EMPTY),
    {0},
};
static const struct codec all_codec = STRUCT_CODEC(struct offline_targets, all_fields);

/* A list of families has the key "targets" even if no compiler is installed. */
static js *encode_if_any(const void *value)
{
    const struct offline_targets *targets = value;
    return targets->count || targets->family_count ? codec_encode(&all_codec, value) : js_object();
}

static void decode_all(void *value, const js *json)
{
    codec_decode(&all_codec, value, json);
}

static void release_all(void *value)
{
    codec_release(&all_codec, value);
}

const struct codec offline_targets_codec = {sizeof(struct offline_targets), .encode = encode_if_any,
                                            decode_all, release_all};

void offline_targets_add(struct offline_targets *targets, const struct offline_target *target)
{
    AUTO_JS js *json = codec_encode(&offline_target_codec, target);
    codec_decode(&offline_target_codec, APPEND(targets->items, targets->count), json);
}

const struct offline_target *offline_targets_find(const struct offline_targets *targets,
                                                  const char *id)
{
    EACH (target, targets->items, targets->count)
        if (equal(id, string_or(target->id, "")))
            return target;
    return NULL;
}
