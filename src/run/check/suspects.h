/* The memory that a kernel may read before it sets it, and a program that fills that memory. */
#ifndef CLPROBE_RUN_CHECK_SUSPECTS_H
#define CLPROBE_RUN_CHECK_SUSPECTS_H

#include "run/check/check.h"
#include "source/scan/scan.h"

/* The name that Oclgrind has for the text that it is given. */
#define SUBMITTED_TEXT "input.cl"

/* data/unset.cl, embedded by the build. */
extern const unsigned char unset_header[];
extern const size_t unset_header_length;

/* An open suspect may yet be at fault. Its layout is asked for once, before it is convicted. */
enum suspect_state { SUSPECT_OPEN, SUSPECT_ASKED_ABOUT, SUSPECT_CLOSED };

/* A variable, a local parameter, or else all the variables that the text does not show. */
struct suspect {
    /* Both are NULL for the last kind, and the site is the kernel's for a parameter. */
    const char *name;
    const struct site *site;
    const struct parameter *parameter;
    /* The file's name is borrowed. */
    struct simulator_place place;
    /* If the layout is known, the padding stays zeros. */
    struct layout *layout;
    unsigned char fill;
    enum suspect_state state;
};

struct scanned_text;

/* All suspects of one kernel, and the texts that they stand in. */
struct suspects {
    const struct runner *runner;
    struct scanned_text *texts;
    size_t text_count;
    struct suspect *items;
    size_t count;
    /* The kernel has local memory that is no suspect. */
    bool misses_local_memory;
    /* The files that stand for data/unset.cl and for the headers. */
    struct list temporaries;
};

/* Without `from_text` there is only the last kind, and the texts stay as they are. */
struct suspects suspects_find(const struct run_plan *plan, const struct runner *runner,
                              bool from_text);
/* Gives the program with the suspects' fills. Free both results also after a failure. */
bool suspects_program(struct suspects *suspects, struct program_spec *program, struct text *bytes);
void suspects_free(struct suspects *suspects);

#endif
