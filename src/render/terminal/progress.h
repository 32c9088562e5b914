/* The line that a terminal shows while clprobe waits. */
#ifndef CLPROBE_RENDER_TERMINAL_PROGRESS_H
#define CLPROBE_RENDER_TERMINAL_PROGRESS_H

#include <stddef.h>

/* What the line says of the builds from now on. A total of 0 means that none are under way. */
void progress_count_builds(size_t done, size_t total, double seconds_left);
/* Draws the line, and names the call once it has kept the user waiting. */
void progress_show(const char *driver, const char *call, double seconds_waited);
void progress_clear(void);

#endif
