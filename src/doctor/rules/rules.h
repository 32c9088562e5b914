/* The rules behind findings.h, by subject. Each adds its findings to the report. */
#ifndef CLPROBE_DOCTOR_RULES_RULES_H
#define CLPROBE_DOCTOR_RULES_RULES_H

#include "model/report.h"

void rules_for_loader(struct report *report);
void rules_for_other_loaders(struct report *report);
void rules_for_layers(struct report *report);
void rules_for_missing_layers(struct report *report);
void rules_for_drivers(struct report *report);
void rules_for_smoke(struct report *report);
void rules_for_needs(struct report *report);
/* For the driver with this index. Returns the finding, or NULL if its cache is not to blame. */
js *rule_for_cache(struct report *report, size_t index);
void rules_for_coexistence(struct report *report);
void rules_for_duplicates(struct report *report);
void rules_for_registration(struct report *report);
void rules_for_hardware(struct report *report);
void rules_for_gpus(struct report *report);
void rules_for_host_environment(struct report *report);

#endif
