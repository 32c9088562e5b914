/* Explains a build's result from what the device reports. A hint is true or absent. */
#ifndef CLPROBE_COMPILE_HINTS_HINTS_H
#define CLPROBE_COMPILE_HINTS_HINTS_H

#include "compile/result.h"
#include "model/report.h"
#include "source/files/program.h"

/* The device may lack any property, and all but its entry. The program may be NULL. */
void hints_add(struct result *result, const struct program *program, const struct device *device);

#endif
