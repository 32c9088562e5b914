/* Why the programs of a run have failed, by how many each reason accounts for. */
#ifndef CLPROBE_RENDER_BUILD_CAUSES_H
#define CLPROBE_RENDER_BUILD_CAUSES_H

#include "render/build/applies_to.h"

enum { MOST_CAUSES = 12 };

struct cause {
    /* What several programs do, such as "need fp16". */
    char *words;
    struct build_set builds;
    size_t programs;
    /* The build that shows it best, since it has the fewest other causes, and its hint or NULL. */
    const struct build *example;
    const struct hint *hint;
    size_t examples_causes;
};

struct causes {
    struct cause *items;
    size_t count;
};

/* The most frequent comes first. They borrow from the builds. */
struct causes causes_of(const struct builds *builds);
void causes_free(struct causes *causes);

#endif
