/* A report's diagnostics as SARIF 2.1.0. */
#ifndef CLPROBE_RENDER_FORMATS_SARIF_H
#define CLPROBE_RENDER_FORMATS_SARIF_H

#include "model/report.h"

void sarif_write(struct text *text, const struct report *report);

#endif
