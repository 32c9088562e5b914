/* Remembers what a kernel's arguments are set to, since OpenCL cannot be asked that. It does
 * nothing unless launches are being recorded. */
#ifndef CLPROBE_TRACE_TRACER_KERNEL_VALUES_H
#define CLPROBE_TRACE_TRACER_KERNEL_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum value_state { VALUE_UNSET, VALUE_GIVEN, VALUE_IS_SVM };

/* What clSetKernelArg got for one argument. The bytes may be NULL. */
struct kernel_value {
    enum value_state state;
    size_t size;
    void *bytes;
};

/* The arguments of one kernel, up to the last that is set. */
struct kernel_values {
    struct kernel_value *items;
    size_t count;
    /* clSetKernelExecInfo has let it reach shared memory through other pointers. */
    bool reaches_svm;
};

/* For a kernel that handle_created knows. `original` is the kernel that it clones, or NULL. */
void kernel_values_start(const void *kernel, const void *original);
void kernel_values_set(const void *kernel, uint32_t index, enum value_state state, size_t size,
                       const void *bytes);
void kernel_values_note_svm(const void *kernel);
/* NULL if the kernel is not held. */
const struct kernel_values *kernel_values_of(const void *kernel);

#endif
