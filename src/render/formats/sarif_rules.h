/* The rules that SARIF results refer to. */
#ifndef CLPROBE_RENDER_FORMATS_SARIF_RULES_H
#define CLPROBE_RENDER_FORMATS_SARIF_RULES_H

#include "base/js.h"

/* In the order of the document's rules. */
enum sarif_rule {
    RULE_ERROR,
    RULE_WARNING,
    RULE_NOTE,
    RULE_LOCAL_MEMORY,
    RULE_WORK_GROUP_SIZE,
    RULE_COUNT,
};

/* The rule for a diagnostic's severity or a hint's code, or RULE_COUNT if there is none. */
enum sarif_rule sarif_rule_named(const char *name);
/* A result that has only its rule and level. */
js *sarif_result_of(enum sarif_rule rule) NEVER_NULL;
js *sarif_rules(void) NEVER_NULL;

#endif
