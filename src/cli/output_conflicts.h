/* Finds the outputs that would harm an input, or each other. */
#ifndef CLPROBE_CLI_OUTPUT_CONFLICTS_H
#define CLPROBE_CLI_OUTPUT_CONFLICTS_H

#include "cli/options.h"
#include "compile/batch.h"

/* `only` names the one option whose output is in question, or is NULL for all. */
bool output_conflicts_check(const struct options *options, const struct batch *batch,
                            const struct map *dependencies, const char *only, struct text *error);
/* Whether text on standard output would get into one of the outputs. */
bool output_conflicts_with_stdout(const struct options *options);
/* Whether there is an output besides --json. */
bool output_conflicts_are_possible(const struct options *options);

#endif
