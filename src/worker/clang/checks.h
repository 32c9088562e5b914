/* What a driver's later stages would refuse in a program that clang has compiled. */
#ifndef CLPROBE_WORKER_CLANG_CHECKS_H
#define CLPROBE_WORKER_CLANG_CHECKS_H

#include "worker/clang/internal.h"
#include "worker/clang/ir.h"

/* False if it has logged a fault. `listings` are the texts that the module was made of. */
bool clang_check(const struct clang_command *command, const js *fields,
                 const struct ir_module *module, const struct list *listings, struct text *log);

#endif
