/* The results of builds, for people: diagnostics, kernels, and verdicts or a matrix. */
#ifndef CLPROBE_RENDER_BUILD_BUILDS_H
#define CLPROBE_RENDER_BUILD_BUILDS_H

#include "model/build.h"
#include "model/report.h"

/* No limit, and no summary in place of a flood. */
#define ALL_ERRORS SIZE_MAX

/* How much to show of what went wrong. */
struct diagnostic_view {
    bool raw_log;
    bool verbose;
    /* Leave out what is no problem of the programs', and most of a flood from many. */
    bool quiet;
    /* Per program; 0 means 20 on a terminal, and elsewhere no limit. */
    size_t max_errors;
};

enum kernel_view { KERNEL_ARITIES, KERNEL_SIGNATURES, KERNEL_RESOURCES };

/* How much to show of a report's builds. */
struct build_view {
    struct diagnostic_view diagnostics;
    enum kernel_view kernels;
    bool each;
    /* Standard output is taken by JSON or by another command's results. */
    bool diagnostics_only;
};

void render_builds(const struct report *report, const struct build_view *view);
/* The tally with which a run ends. It prints nothing unless several programs have failed. */
void render_causes(const struct builds *builds);
/* The kernels that were built and those that were scanned, a line each. */
void render_brief(const struct report *report);

/* These two write to standard error as a compiler would. What builds share is shown once. */
void render_build_diagnostics(const struct report *report, const struct builds *builds,
                              const struct diagnostic_view *view);
void render_diagnostic_list(const struct diagnostic *diagnostics, size_t count);

/* What --watch shows after a round. `other` is a failure that the report lacks, or NULL. */
void render_failing(const struct report *report, const char *other);
void render_all_well(const struct report *report, bool again);

/* For --scan. Prints nothing if no file was searched. */
void render_scan(const struct report *report);
/* For the programs that did not build. Prints nothing if their text has no kernels. */
void render_unbuilt(const struct report *report);

#endif
