/* What Intel's runtime says of a chip. An architecture is its IP version, as major * 100 + minor.
 */
#ifndef CLPROBE_COMPILE_TARGETS_INTEL_CHIPS_H
#define CLPROBE_COMPILE_TARGETS_INTEL_CHIPS_H

#include "compile/targets/target.h"

struct intel_generation {
    /* Its first architecture. It ends where the next begins. */
    unsigned since;
    const char *title;
    /* The chip that stands for it, and what ocloc lists that one as. */
    const char *chip;
    const char *listed_as;
    unsigned group_limit;
    unsigned local_kib;
};

extern const struct intel_generation intel_generations[];
extern const size_t intel_generation_count;

/* NULL for an architecture that is newer than the table. */
const struct intel_generation *intel_generation_of(unsigned architecture);
/* Sets the target's properties and options. `answers` are those of the order "ocloc-chip". */
void intel_set_up(struct target *target, unsigned architecture, const js *answers);

#endif
