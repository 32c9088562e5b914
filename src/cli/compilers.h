/* Chooses what builds: the devices of -d, and the targets of --target. */
#ifndef CLPROBE_CLI_COMPILERS_H
#define CLPROBE_CLI_COMPILERS_H

#include "cli/invocation.h"
#include "compile/compiler.h"
#include "source/manifest/recipe.h"

/* How a command picks among the devices. */
struct compiler_choice {
    /* Without -d or --target, only the default device. */
    bool one_device;
    bool merge_identical;
    enum query_level level;
};

/* Complains and fails if there is no compiler, or if the compilers cannot give the outputs. */
bool choose_compilers(struct invocation *invocation, const struct compiler_choice *choice,
                      struct targets *targets, struct compilers *compilers);
/* Warns of each name of --options-on that means none of the compilers. */
void warn_of_unused_options(const struct recipes *recipes, const struct compilers *compilers);

#endif
