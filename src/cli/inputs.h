/* Turns the command line into a batch of requests. */
#ifndef CLPROBE_CLI_INPUTS_H
#define CLPROBE_CLI_INPUTS_H

#include "cli/options.h"
#include "compile/batch.h"

/* Reads the files as they are now. What keeps all of them from being built is the refusal. */
void inputs_read(struct batch *batch, const struct options *options);
/* Turns the lines of a manifest into recipes. The command line's build options go after each
 * line's. An error begins with the file and line. */
bool manifest_gather(struct recipes *recipes, struct snapshot *snapshot, const char *path,
                     const struct options *command_line, struct text *error);

/* Adds a hint to each result of a file that fails alone, and that ./clprobe.manifest gives more. */
void hint_manifest_options(const struct batch *batch, const struct options *options);

#endif
