/* The cache directories that drivers fail over: PoCL builds in its own, and Mesa maps its index. */
#ifndef CLPROBE_DEVICE_CACHES_H
#define CLPROBE_DEVICE_CACHES_H

#include "base/js.h"

/* Its `path` for an application, the `variable` that decides it, and whether it is `writable`. */
js *describe_pocl_cache(void) NEVER_NULL;
bool is_pocl(const js *driver);
/*
 * For the entry of a driver that has failed with this detail, which may be NULL. If the user's
 * cache explains that, the entry gets `cache` with the `problem`, and the result is true.
 */
bool blame_cache(js *driver, const char *detail);

#endif
