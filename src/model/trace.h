/* What a trace has seen besides builds. */
#ifndef CLPROBE_MODEL_TRACE_H
#define CLPROBE_MODEL_TRACE_H

#include "base/codec.h"

struct trace_summary {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec trace_summary_codec;

#endif
