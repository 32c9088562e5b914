/* The files that a program's text may have come from: as many as can be read in a moment. */
#ifndef CLPROBE_TRACE_ORIGIN_CANDIDATES_H
#define CLPROBE_TRACE_ORIGIN_CANDIDATES_H

#include "base/list.h"
#include "trace/origin/normalized_text.h"

struct candidate {
    char *path;
    /* It is below a directory of --sources. */
    bool is_named;
    /* It seems to be OpenCL C throughout, rather than a host program with kernels in strings. */
    bool is_plain;
    struct text content;
    struct normalized_text normalized;
};

struct candidates {
    struct candidate **items;
    size_t count;
};

struct candidate_search {
    /* Directories: those of --sources, which are resolved, and the others. */
    const struct list *named;
    const struct list *others;
    /* Files that an earlier search has found. */
    const struct list *known;
    double seconds;
};

struct candidates candidates_gather(const struct candidate_search *search);
void candidates_free(struct candidates *candidates);

#endif
