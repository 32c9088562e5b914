/* Reads clinfo's output as a report. What the text does not give is left out, and so unknown. */
#ifndef CLPROBE_CLINFO_READ_READ_H
#define CLPROBE_CLINFO_READ_READ_H

#include "model/report.h"

/* Whether the text shows a sign of any of clinfo's forms, and none of a report of clprobe's. */
bool is_clinfo_output(const char *text);
/* It skips whatever stands around the output. NULL, with the reason, if it describes no machine. */
struct report *clinfo_read(const char *text, struct text *error);

#endif
