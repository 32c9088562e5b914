/* Reads LLVM's textual IR, as clang writes it for OpenCL C. */
#ifndef CLPROBE_WORKER_CLANG_IR_H
#define CLPROBE_WORKER_CLANG_IR_H

#include "base/map.h"
#include "model/kernel.h"

/* A type as SPIR lays it out. A size of 0 means that the type is not understood. */
struct ir_layout {
    uint64_t size;
    uint64_t alignment;
    bool has_pointer;
};

/* Reads the type at the cursor. `named` leads from "%name" to a structure's text. */
struct ir_layout ir_type_layout(const char *cursor, const struct map *named, uint64_t pointer_size);
/* The length of the name at this place, with its @ or % and any quotes. */
size_t ir_name_length(const char *name);
/* Adds a name or a string without its quotes and escapes. */
void ir_unescape(struct text *text, const char *start, size_t length);
/*
 * Fills in a kernel's signature and required size. `definition` is the kernel's line, and
 * `metadata` leads from "!7" to the text between that node's braces.
 */
void ir_kernel_describe(struct kernel *kernel, const char *definition, const struct map *metadata);

/* What one or more compilations say of their kernels and symbols. It starts as zeros. */
struct ir_module {
    struct kernels kernels;
    /* From each defined function or variable to the set of the symbols that it uses. */
    struct map uses;
    /* Sets of symbols: those only declared somewhere, those to define once, those defined twice. */
    struct map declared;
    struct map exported;
    struct map duplicates;
    /* From each variable in constant memory to its size. */
    struct map constants;
    /* The kernels, as keys of `uses`. */
    struct list entries;
    /* The kernels that take a pointer to a pointer, or a structure with a pointer in it. */
    struct map indirect;
    /* The most bytes that one kernel takes as structures. */
    uint64_t largest_arguments;
    size_t compilations;
};

/* What the kernels of a module lead to, through all their calls. */
struct ir_reach {
    /* The symbols that no compilation defines, built-ins among them. */
    struct list undefined;
    /* The texts of inline assembly. */
    struct list assembly;
    /* Whether there is a conversion between half and double, or from half to an integer. */
    bool converts_half;
    /* This counts the constants that are not static too. */
    uint64_t constant_bytes;
};

void ir_module_add(struct ir_module *module, const char *ir);
void ir_module_free(struct ir_module *module);
struct ir_reach ir_module_reach(const struct ir_module *module);
void ir_reach_free(struct ir_reach *reach);

#endif
