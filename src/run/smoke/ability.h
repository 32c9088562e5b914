/* The abilities that `smoke --all` tries, and the launch that tries each. */
#ifndef CLPROBE_RUN_SMOKE_ABILITY_H
#define CLPROBE_RUN_SMOKE_ABILITY_H

#include "run/launch.h"
#include "run/smoke/answers.h"
#include "run/smoke/offers.h"

/* data/abilities.cl, embedded by the build. */
extern const unsigned char abilities_source[];
extern const size_t abilities_source_length;

enum ability_form { AS_SOURCE, AS_LINKED_PARTS, AS_BINARY, AS_SPIRV };

struct ability {
    /* As in the report's runs[].feature. */
    const char *name;
    struct offer (*offer)(const js *device);
    /* Gives the launch its arguments and its range. */
    void (*set_up)(struct launch *launch, const struct ability *ability);
    /* Of the elements of `out`. */
    const char *type;
    uint64_t (*answer)(const struct ability_output *output, size_t index);
    /* What the offer is read from, besides the device's version, extensions and features. */
    const char *queries;
    /* Optional. */
    bool (*also_holds)(const struct job *job, const js *device, struct text *reason);
    enum ability_form form;
    /* The elements of `out`: so many for each work-item if not 1, and so many besides. */
    size_t per_item;
    size_t besides;
};

extern const struct ability abilities[];
extern const size_t ability_count;

size_t ability_elements(const struct ability *ability, size_t items);
/* The "program" of an order, with its parts added to `bytes`. For AS_BINARY it is the source. */
js *ability_program(const struct ability *ability, const js *device, struct text *bytes);
char *ability_kernel(const struct ability *ability) NEVER_NULL;
/* Adds a part to a program. */
void program_add_part(js *program, struct text *bytes, const struct text *part);

#endif
