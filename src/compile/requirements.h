/* What --when and --expect-kernel make of a build. */
#ifndef CLPROBE_COMPILE_REQUIREMENTS_H
#define CLPROBE_COMPILE_REQUIREMENTS_H

#include "compile/result.h"

/* These check the text of one requirement. */
bool check_condition(const char *text, struct text *error);
bool check_expected_kernel(const char *text, struct text *error);

/* The refusal for the first --when whose extension is likely a slip, or NULL. */
char *find_misspelt_condition(const struct recipes *recipes, const struct compilers *compilers);
/* A result that says why the program is not built there, or NULL if it is to be. */
struct result *result_if_skipped(const struct recipe *recipe, const struct compiler *compiler);
/* Fails a good build from build_share, with an error for each expected kernel that it lacks. */
void check_expected_kernels(struct build *build, const struct recipe *recipe);

#endif
