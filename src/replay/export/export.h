/* Writes one launch as a C program that needs only OpenCL, with its source, data and pictures. */
#ifndef CLPROBE_REPLAY_EXPORT_EXPORT_H
#define CLPROBE_REPLAY_EXPORT_EXPORT_H

#include "replay/bench.h"

/* A launch as it has been replayed on one device. All of it is borrowed. */
struct exported_launch {
    const struct loaded_launch *loaded;
    const struct program *program;
    const struct runner *runner;
    /* NULL if the device has not built the kernel, and the attempt is then empty. */
    struct bench *bench;
    const struct attempt *attempt;
};

/* Fails unless the directory is new or empty, so that an export replaces nothing. */
bool export_check_directory(const char *directory, struct text *error);
/* `trace` is the directory of the recording. */
bool export_launch(const struct exported_launch *launch, const char *trace, const char *directory,
                   const struct run_options *options, struct text *error);

#endif
