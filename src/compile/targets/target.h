/* A compiler for a device that is not here. To the rest of the program it looks like a device. */
#ifndef CLPROBE_COMPILE_TARGETS_TARGET_H
#define CLPROBE_COMPILE_TARGETS_TARGET_H

#include "device/probe.h"
#include "model/targets.h"

#define compiler_abilities abilities /* BRIDGE */

/* What a compiler can do besides building OpenCL C. */
struct abilities {
    bool takes_spirv;
    bool takes_binary;
    bool gives_binary;
    /* Why --asm cannot work, such as the tool that is missing; NULL if it can. */
    const char *lacks_assembly;
};

struct target {
    /* What the report says of it. */
    struct offline_target entry;
    js *summary; /* BRIDGE */
    /* Owned, and in no report. A property that it lacks is one that the target cannot know. */
    struct device device;
    struct abilities abilities;
    struct team *team;
    /* The fields of its workers' "build" orders that say what to build for, "op" among them. */
    js *address;
};

struct targets {
    struct target *items;
    size_t count;
};

/* One kind of compiler, and the names that it answers to. */
struct family {
    const char *title;
    /* Such as "amd:CHIP or amd". */
    const char *names;
    bool (*claims)(const char *name);
    /*
     * Adds the targets that the name stands for, or for NULL all that it can list. A missing
     * compiler gives STATUS_NO_DEVICE, with what to install; an unknown name gives STATUS_USAGE.
     */
    enum exit_status (*add)(struct targets *targets, struct probe *probe, const char *name,
                            struct text *error);
};

struct target_facts {
    const char *id;
    /* What it is, for a list: "RDNA 2". */
    const char *description;
    const char *compiler;
    const char *version;
    bool exact;
    /* Quirks go by this name. */
    const char *platform;
    const char *icd;
};

/*
 * The caller fills in its properties, abilities, team and address. It is valid until the next
 * addition. NULL if the id is there already.
 */
struct target *targets_add(struct targets *targets, const struct target_facts *facts);
/* Workers that load no driver. */
struct team *offline_team(struct probe *probe, const char *label) NEVER_NULL;
/* Runs one order and gives its answer, or NULL with what went wrong. It takes over the order. */
js *offline_ask(struct probe *probe, struct team *team, js *order, struct text *error);
void targets_free(struct targets *targets);

#endif
