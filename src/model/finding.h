/* What is wrong with the machine or the input. */
#ifndef CLPROBE_MODEL_FINDING_H
#define CLPROBE_MODEL_FINDING_H

#include "base/codec.h"

struct findings {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec findings_codec;

#endif
