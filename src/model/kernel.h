/* A kernel of a built program, as its compiler describes it. */
#ifndef CLPROBE_MODEL_KERNEL_H
#define CLPROBE_MODEL_KERNEL_H

#include "base/js.h"

/* Each string is NULL where the compiler does not say. */
struct kernel_argument {
    char *name;
    char *type;
    char *address_space;
    char *access;
    bool qualifiers_known;
    struct list qualifiers;
};

/* A number that a compiler may not have been asked for, or may not know. */
struct figure {
    bool asked;
    bool known;
    uint64_t value;
};

enum resource {
    RESOURCE_LOCAL_MEMORY,
    RESOURCE_PRIVATE_MEMORY,
    RESOURCE_GROUP_LIMIT,
    RESOURCE_GROUP_MULTIPLE,
    RESOURCE_REGISTERS,
    RESOURCE_SPILL_STORES,
    RESOURCE_SPILL_LOADS,
    RESOURCE_SCALAR_REGISTERS,
    RESOURCE_SPILLED_REGISTERS,
    RESOURCE_SPILL_BYTES,
    RESOURCE_SUB_GROUP,
    RESOURCE_COUNT
};

struct kernel {
    char *name;
    /* What the driver calls it, if that is not its name in the text; else NULL. */
    char *driver_name;
    /* Of its name; NULL and 0 where the text does not settle that. */
    char *file;
    size_t line;
    size_t offset;
    struct figure arity;
    bool arguments_known;
    /* They are as written, because the compiler withheld them. */
    bool arguments_from_text;
    struct kernel_argument *arguments;
    size_t argument_count;
    /* Known even without the arguments, where the compiler or the text shows it. */
    bool takes_image;
    char *attributes;
    struct figure resources[RESOURCE_COUNT];
    /* A lower bound, where the driver's figure is not to be trusted. */
    uint64_t least_local_memory;
    bool required_group_asked;
    /* From reqd_work_group_size; zeros without it. */
    size_t required_group[3];
};

struct kernels {
    struct kernel *items;
    size_t count;
};

/* Its key in a worker's record and in the report. */
const char *resource_key(enum resource resource);
/* Adds the kernel that a worker's record describes. */
void kernels_add(struct kernels *kernels, const js *record);
/* By name, which kernels_find relies on. */
void kernels_sort(struct kernels *kernels);
struct kernel *kernels_find(const struct kernels *kernels, const char *name);
/* By what its arguments say. */
bool kernel_has_image_argument(const struct kernel *kernel);
void kernel_drop_arguments(struct kernel *kernel);
void kernels_free(struct kernels *kernels);

#endif
