/* Further builds after a failure, which ask the compiler for what its log leaves out. */
#ifndef CLPROBE_COMPILE_FOLLOW_UP_H
#define CLPROBE_COMPILE_FOLLOW_UP_H

#include "compile/option_search.h"
#include "compile/submission.h"
#include "pool/job.h"

struct follow_up {
    /* The result that the answers add their hints to; NULL while there is no follow-up. */
    struct result *failed;
    /* Those for all parts, if it seeks the types of arguments; else NULL. */
    char *type_options;
    struct option_search search;
};

/* False if there is nothing to ask. Else it takes over the result, and changes the texts. */
bool follow_up_start(struct follow_up *follow_up, struct result *result,
                     const struct program *program, struct submission *submission,
                     const char *shared_options);
/* Gives the result of the next build its options. */
void follow_up_set_options(const struct follow_up *follow_up, struct result *next);
/* Takes that build's job and log, and gives the result back once no more builds are needed. */
struct result *follow_up_step(struct follow_up *follow_up, const struct job *job, const char *log,
                              const struct device *device);
void follow_up_free(struct follow_up *follow_up);

#endif
