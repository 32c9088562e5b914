/* What a report says of the compilers for devices that are not here. */
#ifndef CLPROBE_MODEL_TARGETS_H
#define CLPROBE_MODEL_TARGETS_H

#include "base/codec.h"

/* One target. */
struct offline_target {
    char *id;
    /* What it stands for, such as "RDNA 2". */
    char *description;
    char *compiler;
    char *version;
    /* Whether the compiler is the device's own, and not a stand-in. */
    bool exact;
    /* What is wrong with the installation, or NULL. */
    char *warning;
};

/* One kind of compiler, as `clprobe targets` lists it. */
struct offline_family {
    char *title;
    /* What --target takes for it, in words. */
    char *names;
    /* Why some or all of its targets are missing, or NULL. */
    char *problem;
    /* The ids of its targets. */
    struct list targets;
};

/* The targets of one command. Only `clprobe targets` lists families. */
struct offline_targets {
    /* Unless this is set, the report has no key for targets or families. */
    bool is_reported;
    struct offline_target *items;
    size_t count;
    struct offline_family *families;
    size_t family_count;
};

extern const struct codec offline_target_codec;
/* Its keys stand at the top of the report. */
extern const struct codec offline_targets_codec;

/* Adds a copy. */
void offline_targets_add(struct offline_targets *targets, const struct offline_target *target);
/* NULL if the id is not a target's. */
const struct offline_target *offline_targets_find(const struct offline_targets *targets,
                                                  const char *id);

#endif
