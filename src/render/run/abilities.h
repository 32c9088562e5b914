/* The results of `smoke --all`: a table of abilities by devices, and why each broken one is. */
#ifndef CLPROBE_RENDER_RUN_ABILITIES_H
#define CLPROBE_RENDER_RUN_ABILITIES_H

#include "base/js.h"

void render_abilities(const js *report, bool quiet, bool verbose);

#endif
