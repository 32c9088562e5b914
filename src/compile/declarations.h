/* Reads parameters from a signature, and describes them as a driver would. */
#ifndef CLPROBE_COMPILE_DECLARATIONS_H
#define CLPROBE_COMPILE_DECLARATIONS_H

#include "model/kernel.h"

/* The text starts at the opening parenthesis. False, with none added, unless all are simple. */
bool read_declarations(const char *text, struct kernel *kernel);

#endif
