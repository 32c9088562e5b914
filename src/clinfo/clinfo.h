/* What clinfo prints of a platform or a device, and how it spells the values. */
#ifndef CLPROBE_CLINFO_CLINFO_H
#define CLPROBE_CLINFO_CLINFO_H

#include "model/report.h"
#include "opencl/queries.h"

/* A string of struct loader, by its offset, its name in --raw and its label. */
struct clinfo_loader_row {
    size_t member;
    const char *name;
    const char *label;
};

enum { CLINFO_LOADER_ROWS = 4 };
extern const struct clinfo_loader_row clinfo_loader_rows[CLINFO_LOADER_ROWS];

/* Each ends with NULL. */
extern const char *const clinfo_platform_order[];
extern const char *const clinfo_device_order[];
/* Where clinfo keeps quiet about a query that the device answers. */
bool clinfo_skips(const struct report *report, const js *device, const char *name);

/* The names in a list of constants that clinfo shows, in its order. */
js *clinfo_names(const struct query *query, const js *names);
/* clinfo reads both a queue family's properties and its capabilities from these bits. */
uint64_t clinfo_family_bits(const js *family);

/* A value as --raw and as --json have it. */
void clinfo_raw_value(struct text *text, const char *name, const js *owner, const js *value);
js *clinfo_json_value(const char *name, const js *owner, const js *value);

#endif
