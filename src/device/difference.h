/* What differs between saved reports. */
#ifndef CLPROBE_DEVICE_DIFFERENCE_H
#define CLPROBE_DEVICE_DIFFERENCE_H

#include "model/report.h"

struct comparison_scope {
    /* Also what changes by itself, such as free memory. */
    bool drifting;
    /* Also what tells one card from its twin, such as its UUID. */
    bool identifying;
};

/*
 * The report as a list of subjects (loader, drivers, platforms, devices) in an order that does
 * not depend on the machine. Reports of identical machines give the same text when serialised.
 */
js *outline_of(const struct report *report, struct comparison_scope scope);
/* A list of {change, kind, subject, ...}; doc/reports.md has the keys. */
js *outline_differences(const js *before, const js *after);

#endif
