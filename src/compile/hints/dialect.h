/* Which OpenCL C would give a program a built-in on a device. */
#ifndef CLPROBE_COMPILE_HINTS_DIALECT_H
#define CLPROBE_COMPILE_HINTS_DIALECT_H

#include "base/js.h"
#include "compile/hints/builtins.h"

bool device_has_provider(const js *device, const struct builtin *builtin);
/* For a built-in without one: what the device would need, such as "a and b or c". */
void describe_missing_providers(struct text *text, const js *device, const struct builtin *builtin);
/* Whether the device takes that version of OpenCL C, and has the built-in there. */
bool standard_offers(const js *device, unsigned standard, const struct builtin *builtin);
/* The best version for which that holds, or 0. */
unsigned standard_offering(const js *device, const struct builtin *builtin);

#endif
