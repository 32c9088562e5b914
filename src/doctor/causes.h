/* Which findings explain which, so that the user reads the one cause first. */
#ifndef CLPROBE_DOCTOR_CAUSES_H
#define CLPROBE_DOCTOR_CAUSES_H

#include "model/report.h"

/*
 * Gives each root cause the highest severity of the findings that it explains, turns those into
 * notes without a remedy, and orders the report's findings.
 */
void put_causes_first(struct report *report);

#endif
