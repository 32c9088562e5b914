#include "model/targets.h"

static const struct field offline_targets_fields[] = {{0}};
const struct codec offline_targets_codec =
    STRUCT_CODEC(struct offline_targets, offline_targets_fields);
