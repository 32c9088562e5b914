/* Sums up a flood of errors about undeclared names, as a missing -D causes. */
#ifndef CLPROBE_RENDER_BUILD_UNDEFINED_H
#define CLPROBE_RENDER_BUILD_UNDEFINED_H

#include "render/build/merge.h"

/*
 * Takes one program's diagnostics from diagnostics_merge. If they hold a flood, one error that
 * lists the names replaces it. Gives the number of errors that were replaced.
 */
size_t fold_undefined_names(struct merger *diagnostics, const js *builds);

#endif
