/* The sizes of types in LLVM's textual IR, laid out as SPIR does. */
#ifndef CLPROBE_WORKER_CLANG_IR_TYPE_H
#define CLPROBE_WORKER_CLANG_IR_TYPE_H

#include "base/js.h"

struct ir_layout {
    uint64_t size;
    uint64_t alignment;
    bool has_pointer;
};

/*
 * Reads the type at the cursor. `named` leads from "%name" to a structure's text. A size of 0 means
 * that the type is not understood.
 */
struct ir_layout ir_type_layout(const char **cursor, const js *named, uint64_t pointer_size);
/* The length of the name at this place, with its @ or % and any quotes. */
size_t ir_name_length(const char *name);

#endif
