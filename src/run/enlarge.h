/* Gives more room to the guessed memory that a kernel has reached beyond. */
#ifndef CLPROBE_RUN_ENLARGE_H
#define CLPROBE_RUN_ENLARGE_H

#include "run/attempt.h"

/* There is an attempt for each runner. True if the plan has changed, and should be launched again.
 */
bool enlarge_guesses(struct run_plan *plan, const struct attempt *attempts);
/* Goes back to the first guesses, when a crash has proved to have another cause. */
void restore_guesses(struct run_plan *plan);
/* Tells the run what has grown, and which guesses may be behind its failure. */
void explain_guesses(const struct run_plan *plan, struct attempt *attempt);

#endif
