/* The pieces that the renderers of runs share. */
#ifndef CLPROBE_RENDER_RUN_PARTS_H
#define CLPROBE_RENDER_RUN_PARTS_H

#include "render/run/runs.h"
#include "render/terminal/table.h"

/* Such as "1.25 ms". */
char *seconds_text(double seconds) NEVER_NULL;
/* Such as "16x16". */
char *range_text(const struct range *range) NEVER_NULL;
/* Such as "c[3] is 0, not 6". */
void describe_wrong_number(struct text *text, const struct mismatch *mismatch,
                           const struct wrong_number *number);
/* These two write indented lines. `expected` is as for mismatch_describe. */
void render_mismatch(const struct mismatch *mismatch, const char *expected);
void render_overruns(const struct overrun *overruns, size_t count);
/* The buffers and images that --print asks for. */
void render_buffers(const struct run *run);
/* Nothing if the run has no sweep. */
void render_sweep(const struct run *run, size_t indent);

#endif
