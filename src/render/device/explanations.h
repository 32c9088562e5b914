/* What `explain` prints. */
#ifndef CLPROBE_RENDER_DEVICE_EXPLANATIONS_H
#define CLPROBE_RENDER_DEVICE_EXPLANATIONS_H

#include "model/explanation.h"

void render_explanations(const struct explanations *explanations);
/* Only the numbers and names, one per line. */
void render_code_list(const struct explanations *explanations);

#endif
