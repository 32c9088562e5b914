/* The rules that SARIF results refer to: one for each severity, then those of codes. */
#ifndef CLPROBE_RENDER_FORMATS_SARIF_RULES_H
#define CLPROBE_RENDER_FORMATS_SARIF_RULES_H

#include "model/diagnostic.h"

/* A result that has only its level and its rule, which is the code's if the code has one. */
js *sarif_result_of(enum severity severity, enum problem_code code) NEVER_NULL;
js *sarif_rules(void) NEVER_NULL;

#endif
