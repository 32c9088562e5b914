/* The values that only a parameter's own type gives a meaning: initialisers and structures. */
#ifndef CLPROBE_RUN_TYPES_TYPED_VALUE_H
#define CLPROBE_RUN_TYPES_TYPED_VALUE_H

#include "run/plan/plan_data.h"

/* As value_parse, for those too. A structure becomes its bytes, and has no type in the context. */
bool typed_value_parse(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                       const struct value_context *context, struct value *value,
                       struct text *error);
/* Whether the spec is one that counts in structures: zeros:N, fill:N:{...} or {...}. */
bool counts_structures(const struct parameter *parameter, const char *spec);
/* Scripts keep uchar:zeros:N from the defaults of release 1.0, and it means only room. */
bool is_only_room(const struct value *value);
/* Refuses data that is not one element of a learned type or, for a buffer, a whole number. */
bool check_learned_size(const struct parameter *parameter, struct text *error);

#endif
