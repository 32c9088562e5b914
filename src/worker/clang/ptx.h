/* Finds in a module what NVIDIA's assembler would refuse. Operands are not checked. */
#ifndef CLPROBE_WORKER_CLANG_PTX_H
#define CLPROBE_WORKER_CLANG_PTX_H

#include "opencl/dialects.h"
#include "worker/clang/ir.h"

/* Adds a line to the log for each fault. `capability` is the major number, or 0 if unknown. */
void ptx_check(const struct ir_module *module, const struct ptx_rules *rules, uint64_t capability,
               struct text *log);

#endif
