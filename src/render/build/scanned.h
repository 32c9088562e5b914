/* The kernels that were found in the text, on standard output. */
#ifndef CLPROBE_RENDER_BUILD_SCANNED_H
#define CLPROBE_RENDER_BUILD_SCANNED_H

#include "model/report.h"

/* For --scan. Prints nothing if no file was searched. */
void render_scan(const struct report *report);
/* For the programs that did not build. Prints nothing if their text has no kernels. */
void render_unbuilt(const struct report *report);

#endif
