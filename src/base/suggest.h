/* Finds the name that a mistyped word most likely meant. */
#ifndef CLPROBE_BASE_SUGGEST_H
#define CLPROBE_BASE_SUGGEST_H

#include "base/text.h"

struct suggestion {
    const char *typed;
    const char *best;
    size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
/* Adds "; did you mean 'x'?" if some candidate was close. */
void suggestion_add(struct text *text, const struct suggestion *suggestion);

#endif
