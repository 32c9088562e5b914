/* A structure's members: the text suggests their names, and the compilers tell the rest. */
#ifndef CLPROBE_RUN_TYPES_MEMBERS_H
#define CLPROBE_RUN_TYPES_MEMBERS_H

#include "run/plan/plan_data.h"

/* NULL unless the members account for all of the type. It is an error only if devices disagree. */
struct layout *members_learn(const struct run_plan *plan, const char *type, struct text *error);

#endif
