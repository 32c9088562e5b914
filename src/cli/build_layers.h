/* Keeps a broken layer's faults out of the results of builds. */
#ifndef CLPROBE_CLI_BUILD_LAYERS_H
#define CLPROBE_CLI_BUILD_LAYERS_H

#include "compile/batch.h"

/* Whether the build failed without an error on any line, so that the program may be sound. */
bool fails_unexplained(const struct build *build);
/* If a layer turns out to break builds of the batch, replaces them with builds without layers. */
void rebuild_past_layers(struct probe *probe, struct batch *batch, size_t jobs,
                         const struct build_wants *wants);

#endif
