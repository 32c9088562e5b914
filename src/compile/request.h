/* One program, whole: its name, its options and its texts. It does not change once made. */
#ifndef CLPROBE_COMPILE_REQUEST_H
#define CLPROBE_COMPILE_REQUEST_H

#include "source/files/program.h"
#include "source/manifest/recipe.h"

struct request {
    const struct recipe *recipe;
    struct program program;
    /* Why it cannot be built, or NULL. */
    char *refusal;
    /* Equal for two requests only if a compiler would be given the same. */
    uint64_t identity;
};

/* It borrows from the recipe and the snapshot. */
struct request request_make(const struct recipe *recipe, struct snapshot *snapshot);
/* How long it should take to build beside others, in no particular unit. */
double request_weight(const struct request *request);
void request_free(struct request *request);

#endif
