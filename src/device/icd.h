/* Finds the registered drivers as a loader would, and those that it would pass over. */
#ifndef CLPROBE_DEVICE_ICD_H
#define CLPROBE_DEVICE_ICD_H

#include "base/js.h"

/*
 * A report's drivers, not yet tried. Those that this loader would not load come last, with
 * "visible" false. The root, "" on the real machine, goes before the default directory.
 */
js *icd_discover(const js *loader, const char *root);
/* The directory that the loader reads in this environment, or NULL. The caller frees it. */
char *icd_directory(const js *loader, const char *root);
/* The driver entry for one .icd file, as the strictest loader reads it. A malformed one has failed
 * already. */
js *icd_read(const char *path);
/* The entry for a driver that no file names. The library may be NULL too. */
js *icd_entry(const char *icd, const char *library, const char *source);

#endif
