/* Turns what a worker answered into a result's outcome, allowing for the driver's quirks. */
#ifndef CLPROBE_COMPILE_VERDICT_H
#define CLPROBE_COMPILE_VERDICT_H

#include "compile/compiler.h"
#include "compile/result.h"
#include "model/report.h"
#include "pool/job.h"
#include "source/files/program.h"

/* The result has its located diagnostics and its kernels, and gets all the rest. */
void judge_build(struct result *result, const struct job *job, const struct program *program,
                 const struct compiler *compiler);
/* For an application's own build, whose outcome is settled, and which gets no warnings of ours. */
void complete_result(struct result *result, const struct program *program,
                     const struct device *device);

/* BRIDGE: the same for a build outside a result. */
void complete_build(struct build *build, const struct program *program,
                    const struct device *device);

#endif
