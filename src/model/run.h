/* What the report's runs say, in words. */
#ifndef CLPROBE_MODEL_RUN_H
#define CLPROBE_MODEL_RUN_H

#include "model/report.h"

/* Why a run that is not ok failed: its stage, and the error or the first difference. */
void describe_run_failure(struct text *text, const js *run);
void describe_mismatch(struct text *text, const js *mismatch);
void describe_difference(struct text *text, const js *mismatch, const js *difference);
void describe_overrun(struct text *text, const js *overrun);
/* A run that was refused before it started counts as wrong usage. */
enum exit_status status_of_runs(const js *runs);
void describe_seconds(struct text *text, double seconds);

/* The runs of a report. */
struct runs {
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec runs_codec;

#endif
