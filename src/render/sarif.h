/* A report's diagnostics as SARIF 2.1.0. */
#ifndef CLPROBE_RENDER_SARIF_H
#define CLPROBE_RENDER_SARIF_H

#include "util/js.h"

js *sarif_from_report(const js *report);

#endif
