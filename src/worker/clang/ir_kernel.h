/* Describes a kernel from the metadata that clang puts in LLVM's textual IR. */
#ifndef CLPROBE_WORKER_CLANG_IR_KERNEL_H
#define CLPROBE_WORKER_CLANG_IR_KERNEL_H

#include "base/js.h"

/*
 * A worker's record of a kernel, without its name and local memory. `definition` is its line, and
 * `metadata` leads from "!7" to the text between that node's braces.
 */
js *ir_kernel_describe(const char *definition, const js *metadata) NEVER_NULL;
/* Adds a name or a string without its quotes and escapes. */
void ir_unescape(struct text *text, const char *start, size_t length);

#endif
