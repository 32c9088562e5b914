#include "model/scanned.h"

static const struct field scanned_fields[] = {{0}};
const struct codec scanned_codec = STRUCT_CODEC(struct scanned, scanned_fields);
