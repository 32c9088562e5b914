/* Reads the facts in a report, and adds findings to it. */
#ifndef CLPROBE_DOCTOR_FACTS_H
#define CLPROBE_DOCTOR_FACTS_H

#include "model/report.h"

/* Adds a finding with a formatted message. */
js *finding(struct report *report, const char *code, const char *severity, const char *subject,
            const char *format, ...) PRINTF_LIKE(5, 6);
/* The same about a driver. An error is a warning in one that -d or the loader leaves out. */
js *driver_finding(struct report *report, size_t driver, const char *code, const char *severity,
                   const char *format, ...) PRINTF_LIKE(5, 6);
/* Adds a sentence to the finding's advice. */
void advise(js *finding, const char *format, ...) PRINTF_LIKE(2, 3);
const js *host_fact(const struct report *report, const char *key);
const char *host_variable(const struct report *report, const char *name);
size_t count_devices(const struct report *report, bool visible_only);
/* Whether it offers a device, has not faulted, and has no run that went wrong. */
bool driver_works(const struct report *report, const js *driver);

#endif
