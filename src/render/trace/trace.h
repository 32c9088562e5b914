/* What a trace has seen, on standard error. */
#ifndef CLPROBE_RENDER_TRACE_TRACE_H
#define CLPROBE_RENDER_TRACE_TRACE_H

#include "model/report.h"

/* The builds are entries like the report's, of calls that have just failed. */
void render_traced_failures(const struct report *report, const js *builds);
void render_failed_calls(const js *calls);
void render_trace_summary(const struct report *report);

#endif
