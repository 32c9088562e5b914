#include "model/trace.h"

static const struct field trace_summary_fields[] = {{0}};
const struct codec trace_summary_codec = STRUCT_CODEC(struct trace_summary, trace_summary_fields);
