/* The codes that `explain` knows, and the ways in which they may be typed. */
#ifndef CLPROBE_MODEL_EXPLANATION_H
#define CLPROBE_MODEL_EXPLANATION_H

#include "base/js.h"

/* All of them, as the `explanations` of a report. */
js *codes_all(void) NEVER_NULL;
bool code_matches(const js *code, const char *typed);
/* Says that nothing matches, and what may have been meant. */
void describe_unknown_code(struct text *text, const js *codes, const char *typed);

#endif
