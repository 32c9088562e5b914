/* What the command line asks of `run`. */
#ifndef CLPROBE_RUN_OPTIONS_H
#define CLPROBE_RUN_OPTIONS_H

#include "run/values/value.h"

/* The options of `run`, as they were given. */
struct run_options {
    const char *kernel;
    struct range global;
    struct range local;
    struct range offset;
    /* Each is ARG=VALUE, or ARG alone for prints. */
    struct list arguments;
    struct list expectations;
    struct list prints;
    struct list saves;
    struct tolerance tolerance;
    bool check;
    bool sweep;
    /* As in "16x16"; empty for the powers of two. */
    struct list sweep_sizes;
    uint64_t repeat;
    uint64_t seed;
};

/* The FILE of ARG=VALUE, or NULL if the value has no @FILE. */
const char *data_file_of(const char *assignment);
/* Adds the FILE of each ARG=VALUE whose value has an @FILE. */
void data_files_of(const struct list *assignments, struct list *paths);
/* What follows the "=" of ARG=VALUE. */
const char *assigned_value(const char *assignment);

#endif
