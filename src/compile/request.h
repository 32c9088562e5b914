/* What is asked of a compiler. */
#ifndef CLPROBE_COMPILE_REQUEST_H
#define CLPROBE_COMPILE_REQUEST_H

#include "base/js.h"
#include "source/files/program.h"
#include "source/manifest/recipe.h"

/* One program, whole: its name, its options and its texts. It does not change once made. */
struct request {
    const struct recipe *recipe;
    struct program program;
    /* Why it cannot be built, or NULL. */
    char *refusal;
    /* Equal for two requests only if a compiler would be given the same. */
    uint64_t identity;
};

/* What is wanted of a build besides its verdict, its diagnostics and its kernels' names. */
struct build_wants {
    bool signatures;
    bool resources;
    /* Only the list of kernels matters, so optimisation may be skipped. */
    bool list_only;
    bool binary;
    bool assembly;
    /* A launch will follow, so the worker keeps the program. */
    bool launch;
    /* It keeps it beside the others, for as long as it lives. */
    bool lasting;
    /* Something will rely on the list of headers. */
    bool dependencies;
    /* The exact text that the compiler was given. */
    bool source;
};

/* The request borrows from the recipe and the snapshot. */
struct request request_make(const struct recipe *recipe, struct snapshot *snapshot);
/* How long the request should take to build beside others, in no particular unit. */
double request_weight(const struct request *request);
void request_free(struct request *request);
/*
 * A compilation database, with which clangd parses kernels as clprobe builds them. It has one entry
 * per file and header, from the first program that has the file.
 */
js *compile_commands(const struct request *requests, size_t count) NEVER_NULL;

#endif
