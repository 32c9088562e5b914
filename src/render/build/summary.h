/* The parts of what build and kernels put on standard output. */
#ifndef CLPROBE_RENDER_BUILD_SUMMARY_H
#define CLPROBE_RENDER_BUILD_SUMMARY_H

#include "render/build/applies_to.h"
#include "render/build/builds.h"
#include "render/build/labels.h"

/* How a build's outcome is shown. */
struct outcome_look {
    const char *word;
    /* For where there is no room for the word. */
    const char *mark;
    enum style style;
};

/* Ends with a row of zeros. */
extern const struct outcome_look outcome_looks[];

const struct outcome_look *outcome_look_of(const struct build *build) NEVER_NULL;
/* A line for each build of a single program. */
void render_verdicts(const struct builds *builds, const struct device_labels *labels,
                     bool failures_only);
/* The table of programs by devices, which fits the terminal. `noun` heads the programs' names. */
void render_matrix(const struct builds *builds, const struct device_labels *labels,
                   const char *noun, bool failures_only);

/* How much of a program's name comes before its options. */
size_t length_before_options(const char *name);
/* "(unnamed)" if the driver gives no name. */
const char *kernel_name(const struct kernel *kernel) NEVER_NULL;
/* Such as "2 arguments". */
char *arity_text(struct figure arity) NEVER_NULL;
void render_kernels(const struct kernels *kernels, enum kernel_view view, size_t indent);
/* The kernels of all programs, without repeats. With `each`, every list has a heading. */
void render_listing(const struct builds *builds, const struct device_labels *labels,
                    enum kernel_view view, bool each);
void render_disagreements(const struct builds *builds, const struct device_labels *labels);
/* Those of each program's first good build. A kernel that variants share counts once. */
size_t count_kernels(const struct builds *builds);

#endif
