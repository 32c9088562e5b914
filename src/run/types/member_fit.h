/* Holds each number of an initialiser against the member that it goes to. */
#ifndef CLPROBE_RUN_TYPES_MEMBER_FIT_H
#define CLPROBE_RUN_TYPES_MEMBER_FIT_H

#include "run/plan/plan_data.h"

/* The bytes are what the list compiles to. Where nothing can be told, it marks the parameter. */
bool check_member_fit(const struct run_plan *plan, struct parameter *parameter, const char *list,
                      const struct text *bytes, struct text *error);

#endif
