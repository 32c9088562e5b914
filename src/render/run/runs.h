/* The results of smoke and run. */
#ifndef CLPROBE_RENDER_RUN_RUNS_H
#define CLPROBE_RENDER_RUN_RUNS_H

#include "model/report.h"

void render_smoke(const struct report *report, bool quiet, bool verbose);
void render_runs(const struct report *report, bool quiet, bool verbose);
/* Only what goes to standard error. */
void render_run_problems(const struct report *report, bool verbose);

#endif
