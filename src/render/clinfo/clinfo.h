/* A report in clinfo's formats, for the scripts that parse them. */
#ifndef CLPROBE_RENDER_CLINFO_CLINFO_H
#define CLPROBE_RENDER_CLINFO_CLINFO_H

#include "model/null_platform.h"
#include "model/report.h"
#include "opencl/queries.h"

#define KERNEL_MULTIPLE "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"

struct clinfo_view {
    bool list;
    bool raw;
    bool json;
    /* -a and -A: also what is not advertised, and with -A even where that fails. */
    bool all;
    bool all_errors;
    /* Upper case; part of the names to show, or NULL. */
    char *filter;
    bool one_device;
    uint64_t platform;
    uint64_t device;
};

/* Each ends with NULL. */
extern const char *const clinfo_platform_order[];
extern const char *const clinfo_device_order[];
/* Where clinfo keeps quiet about a query that the device answers. */
bool clinfo_skips(const struct report *report, const js *device, const char *name);

/* `null_platform` is from probe_null_platform, or NULL for a view without that section. */
void render_clinfo(const struct report *report, const struct null_answers *null_platform,
                   const struct clinfo_view *view);
void clinfo_put_null_platform(const struct null_answers *answers, size_t platform_count);

/* The names in a list of constants that clinfo shows, in its order. */
js *clinfo_names(const struct query *query, const js *names);
/* clinfo reads both a queue family's properties and its capabilities from these bits. */
uint64_t clinfo_family_bits(const js *family);

/* A value as --raw and as --json have it. */
void clinfo_raw_value(struct text *text, const char *name, const js *owner, const js *value);
js *clinfo_json_value(const char *name, const js *owner, const js *value);

#endif
