/* Examines the machine, and draws findings from it. Each has a section in doc/doctor.md. */
#ifndef CLPROBE_DOCTOR_DOCTOR_H
#define CLPROBE_DOCTOR_DOCTOR_H

#include "device/probe.h"
#include "model/finding.h"

/*
 * Adds the facts and the trials to the probe's report. Only the selected devices run a kernel. If
 * a layer breaks a driver, the probe and its report may be replaced with ones without layers.
 */
void examine_machine(struct probe *probe, const struct list *selectors);
/* Adds only the facts that need no worker. */
void examine_files(const struct probe *probe);

/* What can be said from the loader and the drivers alone. */
void findings_about_drivers(struct report *report);
/* All the rest, for a report that has the facts. It puts the likeliest cause first. */
void findings_about_machine(struct report *report);
/* Those about layers that break a driver, unless the report has them already. */
void findings_about_layers(struct report *report);
/* Whether a driver that had listed its devices then faulted, and a layer may be why. */
bool layers_are_suspect(const struct report *report);

/* Adds the error that compilers have no room in this temporary directory. */
struct finding *blame_full_directory(struct report *report, const char *directory);
/*
 * If the user's cache explains why the driver has failed with this detail, which may be NULL, gives
 * the finding about that, which is added only once. Otherwise NULL.
 */
const struct finding *blame_driver_cache(struct report *report, struct driver *driver,
                                         const char *detail);
/* The same, but only for a cache that is full, and that the probe's workers use. */
const struct finding *blame_full_cache(const struct probe *probe, struct driver *driver,
                                       const char *detail);

#endif
