/* An ICD loader: what it is, and which drivers and layers it would load. */
#ifndef CLPROBE_DEVICE_LOADER_H
#define CLPROBE_DEVICE_LOADER_H

#include "model/host.h"
#include "pool/pool.h"

#ifdef __APPLE__
#define DEFAULT_LOADER "libOpenCL.1.dylib"
#else
#define DEFAULT_LOADER BY_SYSTEM("libOpenCL.so.1", "OpenCL.dll")
#endif
/* Where a loader looks, unless another place is compiled into it. */
#define USUAL_REGISTRY "/etc/OpenCL"

/* Opens the loader in a worker that is shown no driver. */
struct loader loader_examine(struct pool *pool, const char *name);
/* Reads what a loader's file shows, without running it. The loader has its path. */
void loader_read_file(struct loader *loader);
/* Has the team's loader say who it is, which makes it load its drivers. */
void loader_ask_name(struct pool *pool, struct team *team, struct loader *loader);
/* Whether workers load their drivers themselves. On Windows they must, and tests may ask for it. */
bool drivers_load_directly(void);
/* The directory that the loader reads if no variable says otherwise. */
const char *loader_directory(const struct loader *loader) NEVER_NULL;
/* A team that has this one driver. */
struct team *team_for_driver(struct pool *pool, const char *loader, const char *label,
                             const char *library);
/* A team that has these drivers, and loads them in this order. */
struct team *team_for_libraries(struct pool *pool, const char *loader, const char *label,
                                const struct list *libraries);

/* A root goes before the system's directories, and is "" on the real machine. */

/* Examines the first loader or vendor's library that opens, and gives the name that opens it. */
struct loader loader_search(struct pool *pool, const char *root, char **name);
/* Android's drivers, which programs open in place of a loader. The likeliest comes first. */
void find_vendor_libraries(const char *root, struct list *paths);
/* The name that opens Apple's framework, or NULL on other systems. The caller frees it. */
char *find_framework(const char *root);

/* Windows's counterparts of icd_discover and layers_discover. */
struct drivers registered_drivers(const struct loader *loader);
void registered_layers(const struct loader *loader, struct list *libraries);

/* The registered drivers, not yet tried. Those that this loader would pass over come last. */
struct drivers icd_discover(const struct loader *loader, const char *root);
/* The directory that the loader reads in this environment, or NULL. The caller frees it. */
char *icd_directory(const struct loader *loader, const char *root);
/* The driver of one .icd file, as the strictest loader reads it. A malformed one has failed. */
struct driver *icd_read(const char *path) NEVER_NULL;

/* Gives the host the layers that its loader would load, and their directory. */
void layers_discover(struct host *host, const char *root);
void team_without_layers(struct team *team);
void team_with_one_layer(struct team *team, const struct layer *layer);
void team_with_all_layers(struct team *team, const struct host *host);

#endif
