/* The doctor's findings and checklist. */
#ifndef CLPROBE_RENDER_DOCTOR_H
#define CLPROBE_RENDER_DOCTOR_H

#include "util/js.h"

void render_doctor(const js *report, bool quiet, bool verbose);

#endif
