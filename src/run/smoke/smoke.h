/* Checks that devices really compute. */
#ifndef CLPROBE_RUN_SMOKE_SMOKE_H
#define CLPROBE_RUN_SMOKE_SMOKE_H

#include "device/probe.h"

/* data/smoke.cl, embedded by the build. */
extern const unsigned char smoke_source[];
extern const size_t smoke_source_length;

/* Adds up to three runs per device to the report. A size other than 0 also measures bandwidth. */
void smoke_devices(struct probe *probe, const struct devices *devices, uint32_t size);
/*
 * For the runs of a user's kernel, which may fault by chance: whether a layer breaks the smoke test
 * too where they faulted. If so, the runs are dropped, and should be done again.
 */
bool smoke_blames_layers(struct probe *probe);
/* As smoke_devices, but a failure is not tried again without layers. */
void smoke_as_loaded(struct probe *probe, const struct devices *devices, uint32_t size);

#endif
