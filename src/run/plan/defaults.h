/* Safe, repeatable values for what the user left unsaid. */
#ifndef CLPROBE_RUN_DEFAULTS_H
#define CLPROBE_RUN_DEFAULTS_H

#include "run/plan/plan_data.h"

/* Fails, naming them, if some parameters' types are not known. */
bool choose_defaults(struct run_plan *plan, struct text *error);
/* Chooses again, after a change to its growth or to the launch. */
bool guess_value(const struct run_plan *plan, struct parameter *parameter, struct text *error);
/* All that was chosen, as the words of a command line. */
js *defaults_as_options(const struct run_plan *plan) NEVER_NULL;

#endif
