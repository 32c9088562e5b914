/* The compilers for devices that are not here. */
#ifndef CLPROBE_MODEL_TARGETS_H
#define CLPROBE_MODEL_TARGETS_H

#include "base/codec.h"

struct offline_targets {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec offline_targets_codec;

#endif
