/* The report as it goes in the directory, which users pass on to others. */
#ifndef CLPROBE_TRACE_SAVE_SAVED_REPORT_H
#define CLPROBE_TRACE_SAVE_SAVED_REPORT_H

#include "trace/programs.h"

/* It changes the entries of the builds, in members that the summary does not show. */
void report_save(struct report *report, struct traced_programs *programs,
                 const struct list *command);

#endif
