/* The buffers and images that --print asks for. */
#ifndef CLPROBE_RENDER_RUN_BUFFERS_H
#define CLPROBE_RENDER_RUN_BUFFERS_H

#include "base/js.h"

void render_buffers(const js *run);

#endif
