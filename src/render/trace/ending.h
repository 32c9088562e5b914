/* The part of a trace's summary that says where the command died, or why it built nothing. */
#ifndef CLPROBE_RENDER_TRACE_ENDING_H
#define CLPROBE_RENDER_TRACE_ENDING_H

#include "model/report.h"

void render_trace_ending(const struct report *report);

#endif
