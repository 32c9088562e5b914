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
static const struct field part_fields[] = {
    FIELD_GROUP(struct offline_targets, is_reported, all_fields), {0}};
const struct codec offline_targets_codec = STRUCT_CODEC(struct offline_targets, part_fields);

void offline_targets_add(struct offline_targets *targets, const struct offline_target *target)
{
    targets->is_reported = true;
    codec_copy(&offline_target_codec, APPEND(targets->items, targets->count), target);
}

const struct offline_target *offline_targets_find(const struct offline_targets *targets,
                                                  const char *id)
{
    EACH (target, targets->items, targets->count)
        if (equal(id, string_or(target->id, "")))
            return target;
    return NULL;
}
