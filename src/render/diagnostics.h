/* What went wrong in the builds of one program, as a compiler would say it, on standard error. */
#ifndef CLPROBE_RENDER_DIAGNOSTICS_H
#define CLPROBE_RENDER_DIAGNOSTICS_H

#include "report/report.h"

struct diagnostic_view {
    bool raw_log;
    bool verbose;
    /* Leave out what is no problem of this program's. */
    bool quiet;
    /* The messages of the hints about a driver that are already shown, as keys. */
    js *shown;
};

void render_diagnostics(const js *report, size_t first, size_t count,
                        const struct diagnostic_view *view);
/* Such as "pocl.icd (libpocl.so.2) crashed in clBuildProgram: SIGSEGV (...)". */
void describe_driver_fault(struct text *text, const js *driver, const js *entry);

#endif
