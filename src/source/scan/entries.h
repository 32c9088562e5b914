/* Writes a scan into the report. */
#ifndef CLPROBE_SOURCE_SCAN_ENTRIES_H
#define CLPROBE_SOURCE_SCAN_ENTRIES_H

#include "model/report.h"
#include "source/scan/scan.h"

/* Sets `scanned` and `scanned_macros`. Returns the number of files that were searched. */
size_t report_scan(struct report *report, const struct scan *scan);

#endif
