/* What has come of building one request with one compiler. */
#ifndef CLPROBE_COMPILE_RESULT_H
#define CLPROBE_COMPILE_RESULT_H

#include "compile/compiler.h"
#include "compile/log/log.h" /* BRIDGE */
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
    union {
        struct build build;
        /* BRIDGE: the members of the build, by their old names. */
        struct {
            size_t bridge_program;
            char *bridge_name;
            char *bridge_origin;
            enum outcome outcome;
            char *call;
            char *detail;
            size_t bridge_count;
            struct list bridge_caveats;
            struct shared_build *bridge_shared;
            char *device;
            struct list identical_devices;
            struct list files;
            struct list search_path;
            enum form form;
            bool verbatim;
            char *options;
            char *link_options;
            struct list implied_options;
            char *source;
            char *error;
            double seconds;
            struct text log;
            struct text output;
            struct diagnostics diagnostics;
            struct other_lines other_lines;
            struct hint *hints;
            size_t hint_count;
            struct kernels kernels;
        };
    };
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

/* BRIDGE */
_Static_assert(offsetof(struct result, kernels) == offsetof(struct result, build.kernels), "");
#define AS_BUILD(x) \
    _Generic((x), struct result *: &((struct result *)(x))->build, const struct result *: &((struct result *)(x))->build, default: (x))
#define result_fail(a, ...) build_fail(AS_BUILD(a), __VA_ARGS__)

#endif
