/* What has come of building one request with one compiler. */
#ifndef CLPROBE_COMPILE_RESULT_H
#define CLPROBE_COMPILE_RESULT_H

#include "compile/compiler.h"
#include "model/build.h"
#include "model/build_order.h"
#include "source/manifest/recipe.h"

/* What a launch needs of a good build. */
struct launchable {
    struct text bytes;
    /* Files in the scratch directory, which go when the result does. */
    struct list temporaries;
    /* How a worker finds the program again, or builds it anew from the bytes. */
    struct program_spec spec;
};

/* A build, with what the report does not show of it. It owns all that it holds. */
struct result {
    /* Identical programs share one result; this counts its holders beyond the first. */
    size_t shares;
    struct build build;
    /* The headers that only the compiler knew of, from observed_headers. */
    struct map observed;
    /* Empty unless they were wanted. */
    struct text binary;
    struct text assembly;
    struct launchable launchable;
};

/* A result that says only which files go to which compiler. */
struct result *result_new(const struct recipe *recipe, const struct compiler *compiler) NEVER_NULL;
/* Each holder frees it. */
struct result *result_share(struct result *result);
void result_free(struct result *result);

#endif
