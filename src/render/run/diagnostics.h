/* What a simulator found in a run, as a compiler would say it. */
#ifndef CLPROBE_RENDER_RUN_DIAGNOSTICS_H
#define CLPROBE_RENDER_RUN_DIAGNOSTICS_H

#include "model/report.h"

void render_run_diagnostics(const struct report *report, const js *run);

#endif
