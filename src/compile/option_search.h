/* Finds the options that a driver refuses, by building an empty kernel with parts of them. */
#ifndef CLPROBE_COMPILE_OPTION_SEARCH_H
#define CLPROBE_COMPILE_OPTION_SEARCH_H

#include "model/build.h"
#include "opencl/build_options.h"

#define EMPTY_KERNEL "__kernel void clprobe_empty(int clprobe_unused) {}\n"

/* Some options in a row, which one build tries. */
struct option_range {
    size_t first;
    size_t count;
    bool is_refused;
};

/* The search so far. It starts as zeros. */
struct option_search {
    /* The options are those of a link, and the kernel is compiled without any. */
    bool is_of_link;
    struct build_options options;
    /* In the order of their builds: all options, none, then the halves of each that fails. */
    struct option_range *ranges;
    size_t range_count;
    size_t current;
};

/* False if something else explains the failure. */
bool option_search_start(struct option_search *search, const struct build *failed);
/* The option string for the next build. */
char *option_search_string(const struct option_search *search) NEVER_NULL;
/* Takes that build's outcome. False when the search is over, and the failed build has its hints. */
bool option_search_step(struct option_search *search, bool built, struct build *failed);
void option_search_free(struct option_search *search);

#endif
