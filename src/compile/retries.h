/* What makes one request take several builds: flags that clprobe adds, and follow-up questions. */
#ifndef CLPROBE_COMPILE_RETRIES_H
#define CLPROBE_COMPILE_RETRIES_H

#include "compile/hints/hints.h"
#include "compile/option_search.h"
#include "compile/request.h"
#include "compile/submission.h"

/* None of the flags may fail a good program. The one most readily given up comes last. */
void added_flags_choose(struct list *flags, const struct program *program,
                        const struct device *device, const struct build_wants *wants);
/* After a failed build: drops a flag that could be to blame, and says whether there was one. */
bool added_flags_give_up(struct list *flags, const struct build *failed);
/* The same after a good build with too much local memory, which optimisation may remove. */
bool added_flags_restore_optimisation(struct list *flags, const struct build *built,
                                      const struct device *device);
/* Whether the worker is to ask for the kernels' arguments and attributes. */
bool asks_for_signatures(const struct program *program, const struct device *device,
                         const struct build_wants *wants);

/* Builds after a failure, which seek the types in ambiguous calls, or else refused options. */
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
