/* The views of list and info. */
#ifndef CLPROBE_RENDER_DEVICE_DEVICES_H
#define CLPROBE_RENDER_DEVICE_DEVICES_H

#include "render/terminal/terminal.h"

void render_list(const js *report, enum stream stream);
void render_info(const js *report);
/* Whatever properties the report has left, a line each, by their OpenCL names. */
void render_properties(const js *report);
void render_image_formats(const js *report);

#endif
