/* What `kernels` finds without a compiler. */
#ifndef CLPROBE_CLI_SCAN_H
#define CLPROBE_CLI_SCAN_H

#include "cli/options.h"
#include "compile/batch.h"

/* kernels --scan. */
enum exit_status command_scan(const struct options *options);
/* Puts the kernels of the programs that no compiler could build in the report. */
void scan_unbuilt(struct report *report, const struct batch *batch);

#endif
