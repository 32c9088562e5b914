/* The rules behind doctor.h, by subject. Each adds its findings to the report. */
#ifndef CLPROBE_DOCTOR_RULES_RULES_H
#define CLPROBE_DOCTOR_RULES_RULES_H

#include "doctor/fixes.h"
#include "doctor/gpus.h"

void rules_for_loader(struct report *report);
void rules_for_other_loaders(struct report *report);
void rules_for_layers(struct report *report);
void rules_for_missing_layers(struct report *report);
void rules_for_drivers(struct report *report);
void rules_for_smoke(struct report *report);
void rules_for_needs(struct report *report);
void rules_for_coexistence(struct report *report);
void rules_for_duplicates(struct report *report);
void rules_for_registration(struct report *report);
void rules_for_hardware(struct report *report);
void rules_for_gpus(struct report *report);
void rules_for_host_environment(struct report *report);
/* For a driver that has a `cache`. */
struct finding *rule_for_cache(struct report *report, const struct driver *driver);

/*
 * Gives each root cause the highest severity of the findings that it explains, turns those into
 * notes without a remedy, and orders the report's findings.
 */
void put_causes_first(struct report *report);

#endif
