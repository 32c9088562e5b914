/* What takes a request: a team of workers, and the data that says what it can do. */
#ifndef CLPROBE_COMPILE_COMPILER_H
#define CLPROBE_COMPILE_COMPILER_H

#include "compile/targets/target.h"

/* A device or a target, as builds see it. */
struct compiler {
    /* Its id and properties. Its quirks follow from these. */
    struct device device;
    /* The ids of the identical devices that it stands for too. */
    struct list identical;
    struct team *team;
    /* The members of an order by which a worker knows it. */
    js *address;
    struct compiler_abilities abilities;
    bool is_target;
    /* It only stands in for the device's own compiler. */
    bool is_approximate;
};

struct compilers {
    struct compiler *items;
    size_t count;
};

/* One per device or, if asked, one for all identical devices of a platform. */
void compilers_add_devices(struct compilers *compilers, const struct probe *probe,
                           const struct devices *devices, bool merge_identical);
/* They borrow from the targets. */
void compilers_add_targets(struct compilers *compilers, const struct targets *targets);
void compilers_free(struct compilers *compilers);

#endif
