#include "model/comparison.h"

static const char *const part_names[] = {"loader", "driver", "platform", "device"};
static const char *const change_names[] = {"changed", "gained", "lost"};
static const struct codec part_kind_codec = ENUM_CODEC(part_names, PART_DEVICE);
static const struct codec change_kind_codec = ENUM_CODEC(change_names, CHANGE_OF_VALUE);

static const struct field value_fields[] = {
    FIELD(struct change, before, "before", ALWAYS),
    FIELD(struct change, after, "after", ALWAYS),
    {0},
};
static const struct field name_fields[] = {
    FIELD(struct change, gained, "gained", ALWAYS),
    FIELD(struct change, lost, "lost", ALWAYS),
    {0},
};
static const struct field change_fields[] = {
    FIELD_AS(struct change, kind, "change", &change_kind_codec, ALWAYS),
    FIELD_AS(struct change, part_kind, "kind", &part_kind_codec, ALWAYS),
    FIELD(struct change, part_title, "subject", ALWAYS),
    FIELD(struct change, property, "property", ALWAYS),
    FIELD_GROUP(struct change, has_values, value_fields),
    FIELD_GROUP(struct change, has_names, name_fields),
    {0},
};
static const struct codec change_codec = STRUCT_CODEC(struct change, change_fields);

static const struct field group_fields[] = {
    FIELD(struct report_group, paths, "reports", ALWAYS),
    FIELD_ARRAY(struct report_group, changes, change_count, "differences", &change_codec, ALWAYS),
    {0},
};
static const struct codec report_group_codec = STRUCT_CODEC(struct report_group, group_fields);

static const struct field groups_fields[] = {
    FIELD_ARRAY(struct report_groups, items, count, "groups", &report_group_codec, ALWAYS),
    {0},
};
const struct codec report_groups_codec = STRUCT_CODEC(struct report_groups, groups_fields);

const char *part_kind_name(enum part_kind kind)
{
    return part_names[kind];
}

const char *change_kind_name(enum change_kind kind)
{
    return change_names[kind];
}
