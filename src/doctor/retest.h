/* Repeats the smoke test in another process than the one in which a device has passed it. */
#ifndef CLPROBE_DOCTOR_RETEST_H
#define CLPROBE_DOCTOR_RETEST_H

#include "device/probe.h"

/*
 * `seen` is what that process has enumerated. This pairs its devices with those of the probe's
 * drivers with these indices, and returns the ids of the devices that it lacks.
 */
js *find_lost_devices(const struct probe *probe, const size_t *drivers, size_t count,
                      const struct driver *seen);
/* The first run that now goes wrong, with the `device` of the probe's report; or NULL. */
js *retest_devices(const struct probe *probe, const size_t *drivers, size_t count,
                   struct driver *seen);

#endif
