/* What the command line asks of `replay`, besides what `run` takes too. */
#ifndef CLPROBE_REPLAY_OPTIONS_H
#define CLPROBE_REPLAY_OPTIONS_H

#include "base/list.h"

/* The options of `replay`, as they were given. */
struct replay_options {
    struct list kernels;
    /* 0 for all. */
    uint64_t launch;
    const char *export_directory;
};

#endif
