/* The global and local sizes that the user left unsaid. */
#ifndef CLPROBE_RUN_DEFAULT_RANGES_H
#define CLPROBE_RUN_DEFAULT_RANGES_H

#include "run/plan/plan_data.h"

void choose_ranges(struct run_plan *plan);
/* Makes a global size smaller that nothing of the user's has led to. False if it cannot. */
bool shrink_global(struct run_plan *plan);
/* The local sizes for --check to try after the first. It has no axes where it does not fit. False
 * after the last. */
bool other_group(const struct run_plan *plan, const struct range *first, size_t index,
                 struct range *group);
/* The elements that the user gave or expects for a buffer, or 0. */
size_t stated_elements(const struct parameter *parameter);
/* Whether the user has given any size or value. */
bool is_guided(const struct run_options *options);

#endif
