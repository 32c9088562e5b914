/* The extensions, OpenCL C features and functions that are known to exist. */
#ifndef CLPROBE_OPENCL_KNOWN_H
#define CLPROBE_OPENCL_KNOWN_H

#include "base/list.h"

void add_known_extensions(struct list *names);
/* Whether the name starts as a known vendor's do, in any case. */
bool has_vendor_prefix(const char *name);

/* The version of OpenCL that brought a function, such as 102; 100 for any that is not known to be
 * later. */
unsigned function_version(const char *name);

#endif
