/* Gives platforms and devices the ids that they would have if the loader had loaded them all. */
#ifndef CLPROBE_DEVICE_NUMBERING_H
#define CLPROBE_DEVICE_NUMBERING_H

#include "device/survey.h"
#include "model/report.h"

/* Adds the drivers' platforms to the report. ocl-icd sorts by most GPUs, CPUs, then devices. */
void number_platforms(struct report *report, struct driver *const *drivers, size_t driver_count,
                      bool sorted);
/* Turns the handles among a device's properties from positions within its driver into ids. */
void number_handles(const struct driver *driver, const js *device);

#endif
