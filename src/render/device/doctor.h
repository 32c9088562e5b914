/* The doctor's findings and checklist. */
#ifndef CLPROBE_RENDER_DEVICE_DOCTOR_H
#define CLPROBE_RENDER_DEVICE_DOCTOR_H

#include "model/report.h"

/* `examined` is false if -d matched no device. */
void render_doctor(const struct report *report, bool examined, bool quiet, bool verbose);

#endif
