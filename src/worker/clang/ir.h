/* What the textual IR of one or more compilations says of their kernels and symbols. */
#ifndef CLPROBE_WORKER_CLANG_IR_H
#define CLPROBE_WORKER_CLANG_IR_H

#include "base/js.h"

struct ir_module {
    /* As a worker's records. */
    js *kernels;
    /* From each defined function or variable to the set of the symbols that it uses. */
    js *uses;
    /* As keys: the symbols that are only declared somewhere, and those that may be defined once. */
    js *declared;
    js *exported;
    /* From each variable in constant memory to its size. */
    js *constants;
    /* The kernels, as keys of `uses`. */
    struct list entries;
    /* The symbols that two compilations define. */
    struct list duplicates;
    /* The kernels that take a pointer to a pointer, or a structure with a pointer in it. */
    struct list indirect;
    /* The most bytes that one kernel takes as structures. */
    uint64_t largest_arguments;
    size_t compilations;
};

struct ir_module ir_module_new(void);
void ir_module_add(struct ir_module *module, const char *ir);
/* Adds the symbols that a kernel reaches and no compilation defines, built-ins among them. */
void ir_module_find_undefined(const struct ir_module *module, struct list *names);
/* Adds the texts of the inline assembly that a kernel reaches. */
void ir_module_find_assembly(const struct ir_module *module, struct list *texts);
/* Whether a kernel converts between half and double, or from half to an integer. */
bool ir_module_converts_half(const struct ir_module *module);
/* Counts what a kernel reaches, and what is not static. */
uint64_t ir_module_constant_size(const struct ir_module *module);
void ir_module_free(struct ir_module *module);

#endif
