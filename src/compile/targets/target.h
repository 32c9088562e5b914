/* Compilers for devices that are not here. To the rest of the program they look like devices. */
#ifndef CLPROBE_COMPILE_TARGETS_TARGET_H
#define CLPROBE_COMPILE_TARGETS_TARGET_H

#include "device/probe.h"
#include "model/targets.h"

/* What a compiler can do besides building OpenCL C. */
struct compiler_abilities {
    bool takes_spirv;
    bool takes_binary;
    bool gives_binary;
    /* Why --asm cannot work, such as the tool that is missing; NULL if it can. */
    const char *lacks_assembly;
};

/* One offline compiler, set up for one device. */
struct target {
    /* What the report says of the target. */
    struct offline_target entry;
    /* Owned, and in no report. A property that it lacks is one that the target cannot know. */
    struct device device;
    struct compiler_abilities abilities;
    struct team *team;
    /* The encoded operation and settings, to which a build adds its own order. */
    js *address;
};

/* The targets of one command. */
struct targets {
    struct target *items;
    size_t count;
};

/* Adds what each name stands for. Stops at the first that fails, with the status to exit with. */
enum exit_status targets_resolve(struct targets *targets, struct probe *probe,
                                 const struct list *names, struct text *error);
void targets_free(struct targets *targets);
/* Lists the family that has the name, such as "amd", or for NULL every family, with its targets. */
void targets_list(struct offline_targets *list, struct probe *probe, const char *name);

/* A report with one device for each built-in profile. The caller frees it. */
struct report *load_profiles(void) NEVER_NULL;
/* The length of the path in a target's name, "PATH" or "PATH:P:D". */
size_t report_path_length(const char *name);
/* The chip that stands for Intel's IP version, as major * 100 + minor; NULL if that is too new. */
const char *intel_chip_for(unsigned architecture);

/* The text of data/profiles.json. */
extern const unsigned char profiles_json[];
extern const size_t profiles_json_length;

#endif
