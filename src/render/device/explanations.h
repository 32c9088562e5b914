/* The report of `explain`. */
#ifndef CLPROBE_RENDER_DEVICE_EXPLANATIONS_H
#define CLPROBE_RENDER_DEVICE_EXPLANATIONS_H

#include "base/js.h"

void render_explanations(const js *report);
/* Only the numbers and names, one per line. */
void render_code_list(const js *report);

#endif
