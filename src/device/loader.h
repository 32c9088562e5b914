/* What an ICD loader is, and how it looks for drivers. */
#ifndef CLPROBE_DEVICE_LOADER_H
#define CLPROBE_DEVICE_LOADER_H

#include "pool/pool.h"

#ifdef __APPLE__
#define DEFAULT_LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define DEFAULT_LOADER "libOpenCL.so.1"
#endif

/*
 * Opens the loader in a worker, and describes it as a report's host.loader. If it does not
 * open, "path" is null and "error" says why. If it crashes or hangs even without drivers, it has a
 * fault as a driver has. If no worker starts, "worker_error" says why.
 */
js *loader_examine(struct pool *pool, const char *name);
/* A team whose loader sees this one driver. */
struct team *team_for_driver(struct pool *pool, const char *loader, const char *label,
                             const char *library);
/* A team whose loader sees these drivers, and loads them in this order. */
struct team *team_for_libraries(struct pool *pool, const char *loader, const char *label,
                                const struct list *libraries);

#endif
