/* What the text of a program adds to a good build. */
#ifndef CLPROBE_COMPILE_FROM_TEXT_H
#define CLPROBE_COMPILE_FROM_TEXT_H

#include "compile/result.h"
#include "compile/wants.h"
#include "source/files/program.h"

/*
 * Gives the kernels their places, and the signatures that the driver withholds. If there are no
 * kernels, hints at the conditions that hide those of the text.
 */
void complete_from_text(struct result *result, const struct program *program,
                        const struct build_wants *wants);
/* Only gives the kernels their places. */
void find_places_in_text(struct kernels *kernels, const struct program *program);
/* Sets `takes_image` where the compiler gave no types, and the text leaves no doubt. */
void find_images_in_text(struct kernels *kernels, const struct program *program);

#endif
