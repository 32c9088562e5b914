/* The flags that clprobe adds to the user's. None of them may fail a good program. */
#ifndef CLPROBE_COMPILE_ADDED_FLAGS_H
#define CLPROBE_COMPILE_ADDED_FLAGS_H

#include "compile/request.h"
#include "model/build.h"

/* The flag that is most readily given up comes last. */
void added_flags_choose(struct list *flags, const struct program *program,
                        const struct device *device, const struct build_wants *wants);
/* After a failed build: drops a flag that could be to blame, and says whether there was one. */
bool added_flags_give_up(struct list *flags, const struct build *failed);
/* The same after a good build with too much local memory, which optimisation may remove. */
bool added_flags_restore_optimisation(struct list *flags, const struct build *built,
                                      const struct device *device);
/* Whether the worker is to ask for the kernels' arguments and attributes. */
bool asks_for_signatures(const struct program *program, const struct device *device,
                         const struct build_wants *wants);

#endif
