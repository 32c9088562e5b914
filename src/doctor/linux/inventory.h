/* Facts about the machine that explain a missing device, read below a replaceable root. */
#ifndef CLPROBE_DOCTOR_LINUX_INVENTORY_H
#define CLPROBE_DOCTOR_LINUX_INVENTORY_H

#include "model/report.h"

/* Adds the surroundings, GPUs, device nodes and kernel modules to a report's host. */
void inventory_hardware(js *host, const char *root);
/* Adds the loaders, driver libraries and .icd files that lie about. */
void inventory_software(js *host, const char *root);
/* Adds to the host what the report's drivers need from the system. Call it after the others. */
void inventory_needs(struct report *report, const char *root);

#endif
