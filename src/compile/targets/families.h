/* The kinds of target, and which of them a name belongs to. */
#ifndef CLPROBE_COMPILE_TARGETS_FAMILIES_H
#define CLPROBE_COMPILE_TARGETS_FAMILIES_H

#include "compile/targets/target.h"

/* It ends with NULL. */
extern const struct family *const families[];

/* Adds what each name stands for. Stops at the first that fails, with the status to exit with. */
enum exit_status targets_resolve(struct targets *targets, struct probe *probe,
                                 const struct list *names, struct text *error);

#endif
