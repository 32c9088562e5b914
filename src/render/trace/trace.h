/* What a trace has seen, on standard error. */
#ifndef CLPROBE_RENDER_TRACE_TRACE_H
#define CLPROBE_RENDER_TRACE_TRACE_H

#include "model/build.h"
#include "model/trace.h"

/* For builds that have just failed, which the report does not have yet. */
void render_traced_failures(const struct report *report, const struct builds *builds);
void render_call_failure(const struct call_failure *failure);
void render_trace_summary(const struct report *report);
/* The same for a bug report, whose builds have neither files nor logs. */
void render_shared_trace(const struct report *report);
/* The part of the summary that says where the command died, or why it built nothing. */
void render_trace_ending(const struct trace_summary *summary, bool has_builds);
/* These two need a summary that has a recording, or a profile. */
void render_recording(const struct trace_summary *summary);
void render_profile(const struct trace_summary *summary);
/* Warns of a recording that has stopped early. It takes NULL. */
void render_recording_problem(const struct recording_summary *recording);
/* For Windows: no process has loaded the tracer, which lies at that path. */
void render_unloaded_layer(const char *tracer, bool is_elevated);

#endif
