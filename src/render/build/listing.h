/* The kernels of all programs, without repeats, and where devices disagree on them. */
#ifndef CLPROBE_RENDER_BUILD_LISTING_H
#define CLPROBE_RENDER_BUILD_LISTING_H

#include "render/build/columns.h"
#include "render/build/kernels.h"

/* With `each`, every list has a heading. */
void render_listing(const js *builds, const struct columns *columns, enum kernel_view view,
                    bool each);
void render_disagreements(const js *builds, const struct columns *columns);
/* Those of each program's first good build. A kernel that variants share counts once. */
size_t count_kernels(const js *builds);

#endif
