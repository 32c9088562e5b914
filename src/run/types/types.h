/* What a typedef, an enum or a structure is, according to the devices' compilers. */
#ifndef CLPROBE_RUN_TYPES_TYPES_H
#define CLPROBE_RUN_TYPES_TYPES_H

#include "run/plan/plan_data.h"

/*
 * Gives the declared parameters whose types are not built in what can be learned of them. It
 * fails only if the devices disagree.
 */
bool types_learn(const struct run_plan *plan, struct text *error);
bool is_structure(const struct parameter *parameter);
/* The bytes of one element of the parameter's type, or 0 if that is not known. */
size_t element_size(const struct parameter *parameter);
/* How many elements of the parameter's type the value is. Less than one counts as one. */
size_t elements_of(const struct parameter *parameter, const struct value *value);
/* What to compare the value by, or NULL if its own type will do, as for a structure of floats that
 * is given as floats. */
const struct layout *layout_for(const struct parameter *parameter, const struct value *value);

#endif
