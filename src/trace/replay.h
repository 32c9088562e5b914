/* Writes the line of a manifest that builds a traced program again. */
#ifndef CLPROBE_TRACE_REPLAY_H
#define CLPROBE_TRACE_REPLAY_H

#include "trace/programs.h"

/*
 * Adds an empty line, comments, and then the line, and sets the program's replay_caveats. Its units
 * must have been saved.
 */
void describe_replay(struct text *lines, struct traced_program *program, struct archive *archive);

#endif
