/* A report in clinfo's formats, for the scripts that parse them. */
#ifndef CLPROBE_RENDER_CLINFO_CLINFO_H
#define CLPROBE_RENDER_CLINFO_CLINFO_H

#include "clinfo/clinfo.h"
#include "model/null_platform.h"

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

/* `null_platform` is from probe_null_platform, or NULL for a view without that section. */
void render_clinfo(const struct report *report, const struct null_answers *null_platform,
                   const struct clinfo_view *view);
void clinfo_put_null_platform(const struct null_answers *answers, size_t platform_count);

#endif
