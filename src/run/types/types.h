/* What a typedef, an enum or a structure is, according to the devices' compilers. */
#ifndef CLPROBE_RUN_TYPES_TYPES_H
#define CLPROBE_RUN_TYPES_TYPES_H

#include "run/plan/plan.h"

/* Asks about the types that are not built in. It fails only if the devices disagree. */
bool types_learn(const struct run_plan *plan, struct text *error);
bool is_structure(const struct parameter *parameter);
/* The bytes of one element of the parameter's type, or 0 if that is not known. */
size_t element_size(const struct parameter *parameter);
/* How many elements of the parameter's type the value is. Less than one counts as one. */
size_t elements_of(const struct parameter *parameter, const struct value *value);
/* What to compare the value by, or NULL if its own type will do, as for a structure of floats that
 * is given as floats. */
const struct layout *layout_for(const struct parameter *parameter, const struct value *value);
/* NULL unless the members account for all of the type. It is an error only if devices disagree. */
struct layout *members_learn(const struct run_plan *plan, const char *type, struct text *error);

/* As value_parse, but also for initialisers and structures. A structure becomes its bytes. */
bool typed_value_parse(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                       const struct value_context *context, struct value *value,
                       struct text *error);
/* Whether the spec is one that counts in structures: zeros:N, fill:N:{...} or {...}. */
bool counts_structures(const struct parameter *parameter, const char *spec);
/* Whether the value is uchar:zeros:N, which claims no type and may leave room to spare. */
bool is_only_room(const struct value *value);
/* Refuses data that is not one element of a learned type or, for a buffer, a whole number. */
bool check_learned_size(const struct parameter *parameter, struct text *error);

#endif
