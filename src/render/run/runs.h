/* The results of smoke and run. */
#ifndef CLPROBE_RENDER_RUN_RUNS_H
#define CLPROBE_RENDER_RUN_RUNS_H

#include "model/run.h"

void render_smoke(const struct report *report, bool quiet, bool verbose);
/* For `smoke --all`: a table of abilities by devices, and why each broken one is. */
void render_abilities(const struct report *report, bool quiet, bool verbose);
void render_runs(const struct report *report, bool quiet, bool verbose);
/* Only what goes to standard error. */
void render_run_problems(const struct report *report, bool verbose);
/* What is wrong with the runs' arguments, although they could be launched. */
void render_run_warnings(const struct report *report);

#endif
