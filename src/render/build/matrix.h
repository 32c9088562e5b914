/* The table of programs by devices, which fits the terminal. */
#ifndef CLPROBE_RENDER_BUILD_MATRIX_H
#define CLPROBE_RENDER_BUILD_MATRIX_H

#include "render/build/columns.h"

/* `noun` heads the column of names. */
void render_matrix(const js *builds, const struct columns *columns, const char *noun,
                   bool failures_only);

#endif
