/* What the textual IR of one or more compilations says of their kernels and symbols. */
#ifndef CLPROBE_OFFLINE_IR_MODULE_H
#define CLPROBE_OFFLINE_IR_MODULE_H

#include "util/js.h"

struct ir_module {
    /* As a worker's records. */
    js *kernels;
    /* From each defined function or variable to the set of the symbols that it uses. */
    js *uses;
    /* As keys: the symbols that are only declared somewhere, and those that may be defined once. */
    js *declared;
    js *exported;
    /* The kernels, as keys of `uses`. */
    struct list entries;
    /* The symbols that two compilations define. */
    struct list duplicates;
    size_t compilations;
};

struct ir_module ir_module_new(void);
void ir_module_add(struct ir_module *module, const char *ir);
/* Adds the symbols that a kernel reaches and no compilation defines, built-ins among them. */
void ir_module_find_undefined(const struct ir_module *module, struct list *names);
void ir_module_free(struct ir_module *module);

#endif
