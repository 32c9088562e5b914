/* Draws findings from the facts in a report. Each has a section in doc/findings.md. */
#ifndef CLPROBE_DOCTOR_FINDINGS_H
#define CLPROBE_DOCTOR_FINDINGS_H

#include "device/probe.h"
#include "model/finding.h"

/* What can be said from the drivers' entries alone. */
void findings_about_drivers(struct report *report);
/* Those about layers that break a driver, unless the report has them already. */
void findings_about_layers(struct report *report);
/* Whether a driver that had listed its devices then faulted, and a layer may be why. */
bool layers_are_suspect(const struct report *report);
/* All the rest, for a report whose host has the inventory. Call it after the other. */
void findings_about_machine(struct report *report);
/* Adds the error that compilers have no room in this temporary directory. */
const struct finding *blame_full_directory(struct report *report, const char *directory);
/*
 * If the user's cache explains why the driver has failed with this detail, which may be NULL, gives
 * the finding about that, which is added only once. Otherwise NULL.
 */
const struct finding *blame_driver_cache(struct report *report, driver_entry *driver,
                                         const char *detail);
/* The same, but only for a cache that is full, and that the probe's workers use. */
const struct finding *blame_full_cache(const struct probe *probe, driver_entry *driver,
                                       const char *detail);
/* BRIDGE: the next two. */
/* That compilers have no room in this temporary directory. */
const js *finding_of_full_directory(struct report *report, const char *directory,
                                    const char *severity);
/* If the user's cache explains why the driver failed with this detail, that finding; else NULL. */
const js *finding_of_cache(struct report *report, js *driver, const char *detail);
/* The finding that best explains why there is no device, or NULL. */
const js *likeliest_cause(const struct report *report);

#endif
