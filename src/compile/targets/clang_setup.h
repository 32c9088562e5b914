/* Works out how clang must be called to take what one device takes. */
#ifndef CLPROBE_COMPILE_TARGETS_CLANG_SETUP_H
#define CLPROBE_COMPILE_TARGETS_CLANG_SETUP_H

#include "model/report.h"

/* `clang` is a worker's answer to "clang-describe". */
void clang_set_up(js *address, const js *clang, const struct device *model);

#endif
