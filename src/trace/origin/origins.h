/* Moves a build's places from the saved copy of its text to the files that the text came from. */
#ifndef CLPROBE_TRACE_ORIGIN_ORIGINS_H
#define CLPROBE_TRACE_ORIGIN_ORIGINS_H

#include "model/build.h"
#include "trace/translation_unit.h"

/* What the searches of one trace share. */
struct origins {
    /* The directories of --sources. Borrowed. */
    const struct list *sources;
    /* The paths of the files that have been found so far. */
    struct map known;
    /* How much of their budgets the searches have used, in bytes. */
    int64_t spent;
};

/* A place stays where it is unless one origin is certain. Only a failed build gets a search. */
void origins_apply(struct origins *origins, struct build *build,
                   struct translation_unit *const *units, size_t count);

#endif
