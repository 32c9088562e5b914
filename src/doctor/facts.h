/* What the rules ask of a report. */
#ifndef CLPROBE_DOCTOR_FACTS_H
#define CLPROBE_DOCTOR_FACTS_H

#include "device/quirks.h"
#include "model/finding.h"
#include "model/run.h"

/* Adds a finding about a driver. An error is a warning in one that -d or the loader leaves out. */
struct finding *driver_finding(struct report *report, const struct driver *driver,
                               enum problem_code code, enum severity severity, const char *format,
                               ...) PRINTF_LIKE(5, 6);
/* Continues the message after a colon. */
void add_reason(struct finding *finding, const char *reason);
/* NULL if the finding is about no driver. */
const struct driver *driver_of_finding(const struct report *report, const struct finding *finding);

/* NULL if the variable is not set. */
const char *host_variable(const struct report *report, const char *name);
/* Whether this loader loads any driver, and whether it loads that file as one. */
bool has_visible_driver(const struct report *report);
bool is_visible_driver(const struct report *report, const char *library);
/* Whether programs that use this loader get any device. */
bool has_visible_device(const struct report *report);
/* The first run on one of the driver's devices that is not ok, or NULL. */
const struct run *first_failed_run(const struct report *report, const struct driver *driver);
/* Whether the driver offers a device, has not faulted, and has no run that went wrong. */
bool driver_works(const struct report *report, const struct driver *driver);
/* The first driver that works only without the layers, or NULL. */
const struct driver *first_layers_victim(const struct report *report);
/* Whether no library for this architecture is where the registration says. */
bool driver_lacks_library(const struct driver *driver);
/* Whether the driver has failed to load because the user may not read a file. */
bool driver_is_forbidden(const struct driver *driver);

/* Whether it is that of Microsoft's compatibility pack. */
bool driver_is_of_pack(const struct driver *driver);

bool runs_in(const struct report *report, enum host_kind kind);
/* Flatpak or Snap. */
bool in_sandbox(const struct report *report);
/* In a sandbox or a container. */
bool is_enclosed(const struct report *report);
/* False where no command changes the system for good: a sandbox, a read-only image, NixOS. */
bool system_is_changeable(const struct report *report);
/* For a system that is not: the end of a sentence that says where a change is made instead. */
const char *where_changes_go(const struct report *report);

#endif
