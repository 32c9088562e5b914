/* Checks that what devices advertise really works. */
#ifndef CLPROBE_RUN_SMOKE_ALL_H
#define CLPROBE_RUN_SMOKE_ALL_H

#include "device/probe.h"

/* Adds a run per device and ability to the report. It follows smoke_devices, and needs LEVEL_FULL.
 */
void smoke_abilities(struct probe *probe, const struct devices *devices);

#endif
