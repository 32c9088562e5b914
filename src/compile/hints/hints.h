/* The hints and warnings that clprobe adds to a build. A hint is true or absent. */
#ifndef CLPROBE_COMPILE_HINTS_HINTS_H
#define CLPROBE_COMPILE_HINTS_HINTS_H

#include "model/build.h"
#include "source/files/program.h"

/* What the rules may look at. They add their hints to the build. */
struct evidence {
    struct build *build;
    const struct program *program;
    /* It may lack any property. */
    const struct device *device;
};

void hints_add(const struct evidence *evidence);

/* Warns of what clprobe mends in the text, and an application would not. */
void warn_of_pitfalls(const struct evidence *evidence);
/* Warns of each kernel that the device can never launch. */
void warn_of_excesses(const struct evidence *evidence);

/* Of the candidates for an ambiguous call, keeps only those in the program's own text. */
void drop_builtin_candidates(const struct evidence *evidence);
/*
 * A compiler names the types of an ambiguous call's arguments only in a second build, where a macro
 * makes an error of each. This adds such macros; none if there is nothing to learn.
 */
void add_argument_macros(struct text *prelude, const struct evidence *evidence);
/* Gives or replaces the hints on such calls. The log is that of the second build, or "". */
void hint_ambiguous_calls(const struct evidence *evidence, const char *log);

#endif
