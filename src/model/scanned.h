/* The kernels that were found without a compiler. */
#ifndef CLPROBE_MODEL_SCANNED_H
#define CLPROBE_MODEL_SCANNED_H

#include "base/codec.h"

struct scanned {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec scanned_codec;

#endif
