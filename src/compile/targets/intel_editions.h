/* Finds Intel's libocloc, and the legacy library beside it. */
#ifndef CLPROBE_COMPILE_TARGETS_INTEL_EDITIONS_H
#define CLPROBE_COMPILE_TARGETS_INTEL_EDITIONS_H

#include "compile/targets/target.h"

/* Releases after 24.35 leave the chips before Xe to a second library. */
enum edition { CURRENT, LEGACY, EDITION_COUNT };

/* One library. Each has its own workers, as the two need different versions of the same parts. */
struct ocloc {
    char *library;
    struct team *team;
    /* The answer to "ocloc-describe", or NULL and why there is none. */
    js *facts;
    struct text problem;
};

/* What is known while one name is resolved. */
struct ocloc_search {
    struct targets *targets;
    struct probe *probe;
    struct ocloc editions[EDITION_COUNT];
};

/* False, with what to install, if neither library works. */
bool ocloc_search_finds_any(struct ocloc_search *search, struct text *error);
/* Asks the library when it is first needed. */
const struct ocloc *ocloc_edition(struct ocloc_search *search, enum edition edition) NEVER_NULL;
/* NULL if the current library has all chips itself. */
const struct ocloc *ocloc_legacy(struct ocloc_search *search);
/* NULL unless a library that has been asked is installed and does not work. The caller frees it. */
char *ocloc_breakage(const struct ocloc_search *search);
void ocloc_search_free(struct ocloc_search *search);

#endif
