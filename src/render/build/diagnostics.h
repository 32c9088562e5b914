/* What went wrong in builds, as a compiler would say it, on standard error. */
#ifndef CLPROBE_RENDER_BUILD_DIAGNOSTICS_H
#define CLPROBE_RENDER_BUILD_DIAGNOSTICS_H

#include "model/report.h"

/* No limit, and no summary in place of a flood. */
#define ALL_ERRORS SIZE_MAX

struct diagnostic_view {
    bool raw_log;
    bool verbose;
    /* Leave out what is no problem of the programs'. */
    bool quiet;
    /* Per program; 0 means 20 on a terminal, and elsewhere no limit. */
    size_t max_errors;
};

/* For any run of the report's builds, from one to all. What they share is shown once. */
void render_diagnostics(const struct report *report, size_t first, size_t count,
                        const struct diagnostic_view *view);

#endif
