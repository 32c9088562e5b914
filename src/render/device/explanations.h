/* The report of `explain`. */
#ifndef CLPROBE_RENDER_DEVICE_EXPLANATIONS_H
#define CLPROBE_RENDER_DEVICE_EXPLANATIONS_H

#include "model/report.h"

void render_explanations(const struct report *report);
/* Only the numbers and names, one per line. */
void render_code_list(const struct report *report);

#endif
