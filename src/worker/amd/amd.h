/* Builds for an AMD GPU, by the steps that AMD's runtime takes. */
#ifndef CLPROBE_WORKER_AMD_AMD_H
#define CLPROBE_WORKER_AMD_AMD_H

#include "worker/channel.h"

void serve_amd_describe(const struct order *order);
void serve_amd_build(const struct order *order);

#endif
