/* What the report's builds say: their programs, their devices and their outcomes. */
#ifndef CLPROBE_MODEL_BUILD_H
#define CLPROBE_MODEL_BUILD_H

#include "model/report.h"

struct tally {
    size_t programs;
    /* These three count builds. */
    size_t failed;
    size_t skipped;
    size_t warned;
    /* Inputs that were not built at all. */
    size_t refused;
};

struct tally tally_of(const struct report *report);
/* The builds of an array from `first` on that are of the same program: how many there are. */
size_t builds_of_one_program(const js *builds, size_t first);
/* The ids of these builds' devices as keys, each with its position among them. */
js *devices_of_builds(const js *builds, size_t first, size_t count) NEVER_NULL;

const char *build_device(const js *build) NEVER_NULL;
/* The first file of its program. */
const char *build_file(const js *build) NEVER_NULL;
const char *build_name(const js *build) NEVER_NULL;
/* Whether the name says no more than which files the program has. */
bool is_named_by_files(const js *build);
/* For a build or a run: it is neither ok nor skipped. */
bool has_failed(const js *entry);

/* Whether the finding says why some or all programs have no verdict. */
bool stands_for_builds(const js *finding);

/* Such as " with -I kernels" for a good build that needs options it was not given; else nothing. */
void describe_implied_options(struct text *text, const js *build);
/* Such as "3 more warnings are left out". Adds nothing if the build has all its diagnostics. */
void describe_omissions(struct text *text, const js *build);
/* Such as "pocl.icd (libpocl.so.2) crashed in clBuildProgram: SIGSEGV (...)". */
void describe_driver_fault(struct text *text, const js *driver, const js *entry);
/* The same for a build, which may also be a target's. */
void describe_build_fault(struct text *text, const struct report *report, const js *build);
size_t count_severity(const js *build, const char *severity);

/* The builds of a report. */
struct builds {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec builds_codec;

#endif
