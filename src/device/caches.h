/* The cache directories that drivers fail over: PoCL builds in its own, and Mesa maps its index. */
#ifndef CLPROBE_DEVICE_CACHES_H
#define CLPROBE_DEVICE_CACHES_H

#include "model/driver.h"

/* Where an application's PoCL has its cache. */
struct driver_cache locate_pocl_cache(void);
/* Gives a driver its `cache` if that explains a failure with this detail, which may be NULL. */
bool examine_cache(struct driver *driver, const char *detail);

#endif
