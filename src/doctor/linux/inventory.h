/* Facts about the machine that explain a missing device, read below a replaceable root. */
#ifndef CLPROBE_DOCTOR_LINUX_INVENTORY_H
#define CLPROBE_DOCTOR_LINUX_INVENTORY_H

#include "model/report.h"

#define PRE_VEGA_SWITCH "ROC_ENABLE_PRE_VEGA"

/* Adds what clprobe runs in, the hardware, and the libraries and .icd files that lie about. */
void inventory_host(struct host *host, const char *root);
/* Adds what the drivers need from the system. Call it after the other, and after any trials. */
void inventory_needs(struct report *report, const char *root);
/* The release of ROCm that a path names, as major * 100 + minor; or 0. */
unsigned rocm_release(const char *path);

#endif
