/* The steps by which run_plan_resolve fills a plan. */
#ifndef CLPROBE_RUN_PLAN_STEPS_H
#define CLPROBE_RUN_PLAN_STEPS_H

#include "run/plan/plan.h"
#include "run/types/types.h"

/* Finds the kernel that the options name, or the only one. Fails if devices differ on it. */
bool runners_choose_kernel(struct run_plan *plan, struct text *error);
/* The smallest value that the devices have for a property, or the bound if that is smaller. */
size_t runners_least(const struct run_plan *plan, const char *name, size_t bound);

/* Gives a parameter the label, role and type that follow from the kernel's signature. */
void parameter_declare(struct parameter *parameter, const struct kernel *kernel, size_t index);
bool parameter_assign(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error);
/* Keeps the spec, which must outlive the plan. */
bool parameter_expect(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error);
/* Marks the parameter to be read back for the option `flag`, if it can be. */
bool parameter_read_back(struct parameter *parameter, const char *flag, struct text *error);

/* Goes by the kernel's calls on the image, or else by all the calls that the program has. */
enum pixel_class pixels_wanted(const struct run_plan *plan, const struct parameter *parameter);
/* Refuses an image that suits none of the kernel's calls on it. */
bool check_pixels(const struct run_plan *plan, struct text *error);
/* Warns of each image that goes to another function, and suits no call in the program. */
void warn_of_pixels(const struct run_plan *plan, struct list *warnings);
/* The device property that bounds one axis of the parameter's image. */
const char *image_limit_name(const struct parameter *parameter, size_t axis);

/* What the name of an integer parameter suggests. Each component of `int2 size` has its own. */
enum meaning { MEANS_OTHER, MEANS_WIDTH, MEANS_HEIGHT, MEANS_DEPTH, MEANS_COUNT, MEANS_ORIGIN };
enum meaning meaning_of(const struct parameter *parameter, size_t component);
/* Whether the user has given any size or value. */
bool is_guided(const struct run_options *options);
/* The elements that the user gave or expects for a buffer, or 0. */
size_t stated_elements(const struct parameter *parameter);
void choose_ranges(struct run_plan *plan);
/* Chooses the ranges and the missing values. Fails, naming them, if some types are not known. */
bool choose_defaults(struct run_plan *plan, struct text *error);

/* Checks the names of the files for --save, and marks the results that are complex. */
bool prepare_saves(const struct run_plan *plan, struct text *error);

#endif
