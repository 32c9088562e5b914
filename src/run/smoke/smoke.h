/* Checks, with clprobe's own kernels, that devices really compute. */
#ifndef CLPROBE_RUN_SMOKE_SMOKE_H
#define CLPROBE_RUN_SMOKE_SMOKE_H

#include "device/probe.h"
#include "model/run.h"

/* data/smoke.cl, embedded by the build. */
extern const unsigned char smoke_source[];
extern const size_t smoke_source_length;

/* Adds up to three runs per device to the report. A size other than 0 also measures bandwidth. */
void smoke_devices(struct probe *probe, const struct devices *devices, uint32_t size);
/* As smoke_devices, but a failure is not tried again without layers. */
void smoke_as_loaded(struct probe *probe, const struct devices *devices, uint32_t size);
/* Adds a run per device and ability. It follows smoke_devices, and needs LEVEL_FULL. */
void smoke_abilities(struct probe *probe, const struct devices *devices);
/* A user's kernel may fault by chance, so this tells whether a layer breaks the smoke test too on
 * the devices where it did. If so, the runs should be done again. */
bool smoke_blames_layers(struct probe *probe, const struct runs *runs);

#endif
