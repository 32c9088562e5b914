/* What the families of targets share. */
#ifndef CLPROBE_COMPILE_TARGETS_INTERNAL_H
#define CLPROBE_COMPILE_TARGETS_INTERNAL_H

#include "compile/targets/target.h"
#include "model/offline.h"

/* Intel's releases after 24.35 leave the chips before Xe to a second library. */
enum edition { CURRENT, LEGACY, EDITION_COUNT };

/* One libocloc. Each has its own workers, as the two need different versions of the same parts. */
struct ocloc {
    /* NULL until the library is first needed. */
    char *library;
    struct team *team;
    /* The facts are empty if the library does not work, and the problem then says why. */
    bool works;
    struct ocloc_facts facts;
    struct text problem;
};

/* The resolving of a command's names, and the compilers that it has found so far. */
struct target_search {
    struct targets *targets;
    struct probe *probe;
    struct team *comgr_team;
    struct ocloc editions[EDITION_COUNT];
    struct team *clang_team;
    struct clang_facts clang;
};

/* One kind of compiler, and the names that it answers to. */
struct target_family {
    const char *title;
    /* Such as "amd:CHIP or amd". */
    const char *names;
    bool (*claims)(const char *name);
    /*
     * Adds the targets that the name stands for, or for NULL all that it can list. A missing
     * compiler gives STATUS_NO_DEVICE, with what to install; an unknown name gives STATUS_USAGE.
     */
    enum exit_status (*add)(struct target_search *search, const char *name, struct text *error);
};

extern const struct target_family amd_targets, intel_targets, profile_targets;

/* What a new target starts from: the members of its entry, and what its quirks go by. */
struct target_facts {
    const char *id;
    const char *description;
    const char *compiler;
    const char *version;
    bool exact;
    const char *platform;
    /* May be NULL. */
    const char *icd;
};

/*
 * The caller fills in the target's properties, abilities and address. The result is valid until the
 * next addition, and is NULL if the id is there already.
 */
struct target *targets_add(struct targets *targets, struct team *team,
                           const struct target_facts *facts);
/* Sets the properties that all of AMD's and Intel's GPUs have alike, and returns the object. */
js *set_gpu_properties(const struct target *target, const char *vendor, unsigned vendor_id);
/* Workers that load no driver. */
struct team *offline_team(struct probe *probe, const char *label) NEVER_NULL;
/* Runs the order, which it takes over, and decodes the answer. False with what went wrong. */
bool offline_ask(struct probe *probe, struct team *team, js *order, const struct codec *codec,
                 void *answer, struct text *error);

/* What Intel's runtime says of the chips of some architectures, which ocloc cannot be asked for. */
struct intel_generation {
    /* Its first architecture. It ends where the next begins. */
    unsigned since;
    const char *title;
    /* The chip that stands for the generation, and what ocloc lists that chip as. */
    const char *chip;
    const char *listed_as;
    unsigned group_limit;
    unsigned local_kib;
};

/* NULL for an architecture that is newer than clprobe. */
const struct intel_generation *intel_generation_of(unsigned architecture);
/* What this ocloc calls the chip, or NULL. */
const char *intel_listed_name(const struct ocloc_facts *ocloc, const char *chip);
/* Sets the target's properties, and adds to the settings what a build needs to know of the chip. */
void intel_set_up(const struct target *target, const struct ocloc_chip *chip,
                  struct ocloc_settings *settings);

/* The address for which clang builds as the compiler of the saved device would. */
js *clang_address(const struct clang_facts *clang, const struct device *model) NEVER_NULL;

#endif
