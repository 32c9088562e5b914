/* Makes the report that a user attaches to a public bug report. */
#ifndef CLPROBE_SHARE_SHARE_H
#define CLPROBE_SHARE_SHARE_H

#include "trace/trace.h"

/* A copy of the machine's report that tells nothing of who made it, or on which machine. */
struct report *share_machine(const struct report *machine) NEVER_NULL;
/* Adds what a finished trace has seen, without the source and the command's arguments. */
void share_trace(struct report *shared, const struct report *machine, struct trace *trace);

#endif
