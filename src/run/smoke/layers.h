/* Keeps a broken layer's faults out of the results of clprobe's own kernels. */
#ifndef CLPROBE_RUN_SMOKE_LAYERS_H
#define CLPROBE_RUN_SMOKE_LAYERS_H

#include "device/probe.h"

/* Adds runs on these devices to the report. */
typedef void device_test(struct probe *probe, const struct devices *devices, uint32_t size);

/* Does the test. If a layer turns out to break it, the runs are those without layers. */
void test_past_layers(struct probe *probe, device_test *test, const struct devices *devices,
                      uint32_t size);

#endif
