/* Finds the elements of an output that a kernel never writes. A new buffer need not hold zeros. */
#ifndef CLPROBE_RUN_UNWRITTEN_H
#define CLPROBE_RUN_UNWRITTEN_H

#include "run/attempt.h"

/* For an attempt that has results. It may launch again, with other contents in the outputs. */
void unwritten_report(struct attempt *attempt, const struct run_plan *plan);

#endif
