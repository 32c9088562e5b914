/* A kernel of a built program, as its compiler describes it. */
#ifndef CLPROBE_MODEL_KERNEL_H
#define CLPROBE_MODEL_KERNEL_H

#include "base/codec.h"

enum address_space { SPACE_UNKNOWN, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE };

/* Only images and pipes have an access qualifier. Other arguments have ACCESS_NONE. */
enum access_qualifier {
    ACCESS_UNKNOWN,
    ACCESS_READ_ONLY,
    ACCESS_WRITE_ONLY,
    ACCESS_READ_WRITE,
    ACCESS_NONE,
};

/* These are bits, in the order in which the report lists them. */
enum type_qualifier {
    QUALIFIER_CONST = 1,
    QUALIFIER_VOLATILE = 2,
    QUALIFIER_RESTRICT = 4,
    QUALIFIER_PIPE = 8,
};

/* One parameter of a kernel. A string is NULL where the compiler does not say. */
struct kernel_argument {
    char *name;
    char *type;
    enum address_space space;
    enum access_qualifier access_qualifier;
    bool qualifiers_known;
    /* A set of enum type_qualifier. */
    unsigned type_qualifiers;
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

/* A kernel's signature, its place in the text, and what it needs of a device. */
struct kernel {
    char *name;
    /* What the driver calls the kernel, if that is not its name in the text; else NULL. */
    char *driver_name;
    /* Where its name stands; NULL and 0 where the text does not settle that. */
    char *file;
    size_t line;
    size_t offset;
    struct figure arity;
    bool arguments_known;
    /* The arguments are as written, because the compiler withheld them. */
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
    /* From reqd_work_group_size; zeros without that attribute. */
    size_t required_group[3];
};

/* The kernels of one program. */
struct kernels {
    struct kernel *items;
    size_t count;
};

/* For the report, and for a worker's records. */
extern const struct codec kernel_codec;

/* The names in the report, which are also keywords of OpenCL C. They are NULL for the unknown. */
const char *address_space_name(enum address_space space);
const char *access_qualifier_name(enum access_qualifier access);
/* These take such a name, or a qualifier's, also after "__". NULL and other words give 0. */
enum address_space address_space_named(const char *word);
enum access_qualifier access_qualifier_named(const char *word);
unsigned type_qualifier_named(const char *word);
/* The same for several words that blanks separate. */
unsigned type_qualifiers_named(const char *words);
/* These take the answers of clGetKernelArgInfo. */
enum address_space address_space_from_opencl(uint64_t constant);
enum access_qualifier access_qualifier_from_opencl(uint64_t constant);
unsigned type_qualifiers_from_opencl(uint64_t bits);

static inline struct figure known_figure(uint64_t value)
{
    return (struct figure){.asked = true, .known = true, .value = value};
}

/* Adds a kernel of which only the name, which may be NULL, is known so far. */
struct kernel *kernels_add_named(struct kernels *kernels, const char *name) NEVER_NULL;
/* Sorts by name, which kernels_find relies on. */
void kernels_sort(struct kernels *kernels);
struct kernel *kernels_find(const struct kernels *kernels, const char *name);
/* Goes by the arguments alone, and not by `takes_image`. */
bool kernel_has_image_argument(const struct kernel *kernel);
/* "reqd_work_group_size(8,8,1)", which the caller frees, or NULL if no size is required. */
char *required_group_attribute(const struct kernel *kernel);
void kernel_drop_arguments(struct kernel *kernel);
void kernels_free(struct kernels *kernels);

#endif
