/* Writes the line of a manifest that builds a traced program again. */
#ifndef CLPROBE_TRACE_SAVE_REPLAY_H
#define CLPROBE_TRACE_SAVE_REPLAY_H

#include "trace/programs.h"

/* Adds an empty line, comments, and then the line. The headers of its units must be saved. */
void describe_replay(struct text *lines, const struct traced_program *program,
                     const js *private_names, struct archive *archive);
/* Adds the reasons for which that line may not give the application's verdict. */
void replay_caveats(const struct traced_program *program, struct list *caveats);

#endif
