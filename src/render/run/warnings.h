/* What is wrong with a run's arguments, although it could be launched. */
#ifndef CLPROBE_RENDER_RUN_WARNINGS_H
#define CLPROBE_RENDER_RUN_WARNINGS_H

#include "model/report.h"

void render_run_warnings(const struct report *report);

#endif
