/* Turns the tracer's account of a launch into a recorded one. */
#ifndef CLPROBE_TRACE_RECORD_DESCRIPTION_H
#define CLPROBE_TRACE_RECORD_DESCRIPTION_H

#include "model/recording.h"
#include "trace/builds.h"

/* Takes an EVENT_LAUNCH, and fills in all but the number. Returns the launch's program, or NULL. */
const struct traced_program *describe_launch(struct recorded_launch *launch,
                                             struct traced_builds *builds,
                                             struct traced_call *call);
/* Words for an `enum obstacle`, or NULL for none. */
const char *obstacle_text(uint64_t obstacle);

#endif
