/* The warnings that come from clprobe, and not from a compiler. */
#ifndef CLPROBE_COMPILE_OWN_WARNINGS_H
#define CLPROBE_COMPILE_OWN_WARNINGS_H

#include "compile/result.h"
#include "model/report.h"
#include "source/files/program.h"

/* For what clprobe mends in the text, and an application would not. */
void warn_of_pitfalls(struct result *result, const struct program *program);
/* For each kernel that the device can never launch. */
void warn_of_excesses(struct result *result, const struct program *program,
                      const struct device *device);
/* What -Werror means for these: a good build that has one fails. */
void fail_on_own_warnings(struct result *result);

#endif
