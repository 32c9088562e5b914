/* Settles how a build has ended, allowing for the driver's quirks. */
#ifndef CLPROBE_COMPILE_VERDICT_H
#define CLPROBE_COMPILE_VERDICT_H

#include "compile/hints/hints.h"
#include "model/build_order.h"
#include "pool/job.h"

/* The build has its located diagnostics and its kernels, and gets all the rest. */
void judge_build(const struct evidence *evidence, const struct job *job,
                 const struct build_answer *answer, bool is_approximate);
/* For an application's own build, whose outcome is settled, and which gets no warnings of ours. */
void complete_build(struct build *build, const struct program *program,
                    const struct device *device);

#endif
