/* One of a kernel's parameters: its role, its value, and what it is expected to hold. */
#ifndef CLPROBE_RUN_PARAMETER_H
#define CLPROBE_RUN_PARAMETER_H

#include "run/plan/plan_data.h"

/* Gives it the label, role and type that follow from what the kernel tells of its arguments. */
void parameter_declare(struct parameter *parameter, const struct kernel *kernel, size_t index);
bool is_constant(const struct parameter *parameter);
/* What its value takes on the device. */
size_t parameter_bytes(const struct parameter *parameter);
/* A buffer or an image that the kernel may write. */
bool is_writable_data(const struct parameter *parameter);
/* One whose contents clprobe has chosen, so that what the kernel leaves unwritten is reported. */
bool is_watched_output(const struct run_plan *plan, const struct parameter *parameter);
bool parameter_assign(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error);
/* Keeps the spec, which must outlive the plan. */
bool parameter_expect(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error);
/* Marks it to be read back for the option `flag`, if it can be. */
bool parameter_read_back(struct parameter *parameter, const char *flag, struct text *error);
/* How many numbers the size of this parameter's image has. */
size_t image_axes(const struct parameter *parameter);

#endif
