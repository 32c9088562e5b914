/* The rules behind findings.h, by subject. Each adds its findings to the report. */
#ifndef CLPROBE_DOCTOR_RULES_RULES_H
#define CLPROBE_DOCTOR_RULES_RULES_H

#include "base/js.h"

void rules_for_loader(js *report);
void rules_for_other_loaders(js *report);
void rules_for_layers(js *report);
void rules_for_missing_layers(js *report);
void rules_for_drivers(js *report);
void rules_for_smoke(js *report);
void rules_for_needs(js *report);
/* For the driver with this index. Returns the finding, or NULL if its cache is not to blame. */
js *rule_for_cache(js *report, size_t index);
void rules_for_coexistence(js *report);
void rules_for_duplicates(js *report);
void rules_for_registration(js *report);
void rules_for_hardware(js *report);
void rules_for_gpus(js *report);
void rules_for_host_environment(js *report);

#endif
