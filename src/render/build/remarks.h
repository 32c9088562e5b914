/* All that there is to tell a person about some builds, each thing once and in order. */
#ifndef CLPROBE_RENDER_BUILD_REMARKS_H
#define CLPROBE_RENDER_BUILD_REMARKS_H

#include "render/build/merge.h"

struct remark_filter {
    /* Leave out what is no problem of the programs'. */
    bool quiet;
    /* What the driver printed is shown anyway. */
    bool verbose;
    bool fold_floods;
    /* Per program. */
    size_t max_errors;
};

/*
 * A remark is a diagnostic, or has a "severity" and a "message" like one. It may also have:
 *   "lines"    foreign text, of which the message is the title
 *   "subject"  "driver" if it concerns no program, "program" if it concerns no device, and
 *              "device" if even a sole device is to be named
 */
struct program_remarks {
    size_t first_build;
    size_t build_count;
    /* Positions in `all`. A remark that programs share is listed by each of them. */
    size_t *positions;
    size_t count;
};

struct remarks {
    struct merger all;
    struct program_remarks *programs;
    size_t program_count;
    /* The errors that summaries of undefined names stand for. */
    size_t folded_errors;
};

struct remarks remarks_gather(const struct report *report, size_t first, size_t count,
                              const struct remark_filter *filter);
void remarks_free(struct remarks *remarks);

#endif
