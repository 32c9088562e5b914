/* Finds the elements of an output that a kernel never writes. A new buffer need not hold zeros. */
#ifndef CLPROBE_RUN_UNWRITTEN_H
#define CLPROBE_RUN_UNWRITTEN_H

#include "run/trial.h"

/* For a trial that has results. It may launch again, with other contents in the outputs. */
void unwritten_report(struct trial *trial, const struct run_plan *plan);

#endif
