/* The names of the extensions and OpenCL C features that are known to exist. */
#ifndef CLPROBE_OPENCL_EXTENSIONS_H
#define CLPROBE_OPENCL_EXTENSIONS_H

#include "base/list.h"

void add_known_extensions(struct list *names);
/* Whether the name starts as a known vendor's do, in any case. */
bool has_vendor_prefix(const char *name);

#endif
