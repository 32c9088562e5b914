/* Further builds after a failure, which ask the compiler for what its log leaves out. */
#ifndef CLPROBE_COMPILE_FOLLOW_UP_H
#define CLPROBE_COMPILE_FOLLOW_UP_H

#include "compile/hints/hints.h"
#include "compile/option_search.h"
#include "compile/submission.h"

/* It seeks either the types in ambiguous calls, or the options that the driver refuses. */
struct follow_up {
    bool seeks_types;
    struct option_search search;
};

/* False if there is nothing to ask about the build. Else the submission is that of the next one. */
bool follow_up_start(struct follow_up *follow_up, const struct evidence *failed,
                     struct submission *submission);
/* Takes that build's log and outcome, and adds hints. True if the submission is to be built again.
 */
bool follow_up_step(struct follow_up *follow_up, const struct evidence *failed,
                    struct submission *submission, const char *log, bool built);

#endif
