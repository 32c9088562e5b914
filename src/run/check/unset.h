/* Finds the variables that a kernel reads before it sets them, by launching it with other contents
 * in them. Padding never counts, and a report means that a result has really changed. */
#ifndef CLPROBE_RUN_CHECK_UNSET_H
#define CLPROBE_RUN_CHECK_UNSET_H

#include "run/attempt.h"

/* Adds its reports to the log of the attempt, which has run on Oclgrind and is yet to be judged. */
void unset_search(struct attempt *attempt, const struct run_plan *plan);

#endif
