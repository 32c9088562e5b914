/* The views of list and info. */
#ifndef CLPROBE_RENDER_DEVICE_DEVICES_H
#define CLPROBE_RENDER_DEVICE_DEVICES_H

#include "render/terminal/terminal.h"

void render_list(const struct report *report, enum stream stream);
void render_info(const struct report *report);
/* Whatever properties the report has left, a line each, by their OpenCL names. */
void render_properties(const struct report *report);
void render_image_formats(const struct report *report);

#endif
