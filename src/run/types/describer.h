/* The macros with which a question has a compiler describe a type, and what their answers mean. */
#ifndef CLPROBE_RUN_TYPES_DESCRIBER_H
#define CLPROBE_RUN_TYPES_DESCRIBER_H

#include "run/values/number.h"

/* The bytes that each macro fills. */
enum { COUNT_BYTES = 4, DESCRIPTION_BYTES = 4 + COUNT_BYTES };

struct description {
    /* Unknown unless it is a scalar or a vector. */
    struct data_type type;
    size_t size;
    bool is_enum;
    bool is_sampler;
};

/* Defines the statements clprobe_describe(TYPE, BYTES) and clprobe_count(NUMBER, BYTES). */
void spell_describer(struct text *source);
struct description answered_description(const char *answer);
size_t answered_count(const char *answer);

#endif
