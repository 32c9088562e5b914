/* The orders that Intel's offline compiler serves. */
#ifndef CLPROBE_WORKER_INTEL_INTEL_H
#define CLPROBE_WORKER_INTEL_INTEL_H

#include "worker/channel.h"

void serve_ocloc_describe(const struct order *order);
void serve_ocloc_chip(const struct order *order);
void serve_ocloc_build(const struct order *order);

#endif
