/* The doctor's findings and checklist. */
#ifndef CLPROBE_RENDER_DEVICE_DOCTOR_H
#define CLPROBE_RENDER_DEVICE_DOCTOR_H

#include "base/js.h"

/* `examined` is false if -d matched no device. */
void render_doctor(const js *report, bool examined, bool quiet, bool verbose);

#endif
