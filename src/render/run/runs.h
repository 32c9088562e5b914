/* The results of smoke and run. */
#ifndef CLPROBE_RENDER_RUN_RUNS_H
#define CLPROBE_RENDER_RUN_RUNS_H

#include "base/js.h"

void render_smoke(const js *report, bool quiet, bool verbose);
void render_runs(const js *report, bool quiet, bool verbose);
/* Only what goes to standard error. */
void render_run_problems(const js *report, bool verbose);

#endif
