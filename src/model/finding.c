#include "model/finding.h"

static const struct field findings_fields[] = {{0}};
const struct codec findings_codec = STRUCT_CODEC(struct findings, findings_fields);
