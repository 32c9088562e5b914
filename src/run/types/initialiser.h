/* C initialisers such as {1.5,2}, which the devices' compilers turn into bytes. */
#ifndef CLPROBE_RUN_TYPES_INITIALISER_H
#define CLPROBE_RUN_TYPES_INITIALISER_H

#include "run/plan/plan_data.h"

/* Adds an element of the parameter's type for each of "{...},{...}". Its padding is zeros. */
bool initialisers_lay_out(const struct run_plan *plan, struct parameter *parameter,
                          const char *list, struct text *bytes, struct text *error);

#endif
