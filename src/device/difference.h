/* What differs between saved reports. */
#ifndef CLPROBE_DEVICE_DIFFERENCE_H
#define CLPROBE_DEVICE_DIFFERENCE_H

#include "model/comparison.h"
#include "model/report.h"

/* Which properties are compared besides the usual ones. */
struct comparison_scope {
    /* What changes by itself, such as free memory. */
    bool drifting;
    /* What tells one card from its twin, such as its UUID. */
    bool identifying;
};

struct machine_part;

/* A report's loader, drivers, platforms and devices, in an order that no machine decides. */
struct machine_parts {
    bool is_partial;
    /* clinfo's output names no drivers, and a part of it need not have every device. */
    bool is_from_clinfo;
    bool may_lack_devices;
    struct machine_part *items;
    size_t count;
};

struct machine_parts machine_parts_of(const struct report *report, struct comparison_scope scope);
/* Identical machines give the same string. */
char *machine_parts_key(const struct machine_parts *parts) NEVER_NULL;
/* Adds the changes to the group. */
void machine_parts_compare(const struct machine_parts *before, const struct machine_parts *after,
                           struct report_group *group);
void machine_parts_free(struct machine_parts *parts);

#endif
