/* The results of `smoke --all`: a table of abilities by devices, and why each broken one is. */
#ifndef CLPROBE_RENDER_RUN_ABILITIES_H
#define CLPROBE_RENDER_RUN_ABILITIES_H

#include "model/report.h"

void render_abilities(const struct report *report, bool quiet, bool verbose);

#endif
