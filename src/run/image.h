/* An image argument, in OpenCL's terms. */
#ifndef CLPROBE_RUN_IMAGE_H
#define CLPROBE_RUN_IMAGE_H

#include "run/plan/plan_data.h"

/* Adds the image's kind, format, access and size to an argument of a launch order. */
void describe_image(js *argument, const struct parameter *parameter);

#endif
