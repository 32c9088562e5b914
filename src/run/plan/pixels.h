/* What a kernel takes the pixels of its images for, and whether they are that. */
#ifndef CLPROBE_RUN_PIXELS_H
#define CLPROBE_RUN_PIXELS_H

#include "run/plan/plan_data.h"

/* By the kernel's calls on the image, or else by all the calls that the program has. */
enum pixel_class pixels_wanted(const struct run_plan *plan, const struct parameter *parameter);
/* Refuses an image that suits none of the kernel's calls on it. */
bool check_pixels(const struct run_plan *plan, struct text *error);
/* A sentence for each image that goes to another function, and suits no call in the program. */
js *pixel_warnings(const struct run_plan *plan);

#endif
