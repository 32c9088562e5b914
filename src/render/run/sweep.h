/* The table of run --sweep. */
#ifndef CLPROBE_RENDER_RUN_SWEEP_H
#define CLPROBE_RENDER_RUN_SWEEP_H

#include "base/js.h"

/* Nothing if the run has no sweep. */
void render_sweep(const js *run, size_t indent);

#endif
