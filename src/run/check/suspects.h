/* The memory that a kernel may read before it sets it, and a program that fills each as it is told.
 */
#ifndef CLPROBE_RUN_CHECK_SUSPECTS_H
#define CLPROBE_RUN_CHECK_SUSPECTS_H

#include "run/check/simulator_log.h"
#include "run/plan/plan_data.h"
#include "source/scan/variables.h"

/* data/unset.cl, embedded by the build. */
extern const unsigned char unset_header[];
extern const size_t unset_header_length;

/* A variable, a local parameter, or else all the variables that the text does not show. */
struct suspect {
    /* Both are NULL for the last kind, and the site is the kernel's for a parameter. */
    const char *name;
    const struct site *site;
    const struct parameter *parameter;
    /* Its file is borrowed. */
    struct simulator_place place;
    /* If it is known, the padding stays zeros. */
    struct layout *layout;
    unsigned char fill;
};

struct scanned_text;

struct suspects {
    const struct runner *runner;
    struct scanned_text *texts;
    size_t text_count;
    struct suspect *items;
    size_t count;
    /* The kernel has local memory that is none of theirs. */
    bool misses_local_memory;
    /* The files that stand for data/unset.cl and for the headers. */
    struct list temporaries;
};

/* Without `from_text` there is only the last kind, and the texts stay as they are. */
struct suspects suspects_find(const struct run_plan *plan, const struct runner *runner,
                              bool from_text);
/* Gives the program with the suspects' fills. Free its program and bytes also after a failure. */
bool suspects_program(struct suspects *suspects, struct launchable *program);
void suspects_free(struct suspects *suspects);

#endif
