/* Windows's facts, rules and fixes. A fix is a command for PowerShell. */
#ifndef CLPROBE_DOCTOR_WINDOWS_WINDOWS_H
#define CLPROBE_DOCTOR_WINDOWS_WINDOWS_H

#include "doctor/facts.h"
#include "os/registry.h"

#define VENDORS_PATH "HKLM:\\" VENDORS_KEY
#define USERS_VENDORS_PATH "HKCU:\\" VENDORS_KEY

/* Adds the adapters, the loaders that lie about, and the values of the Vendors keys. */
void windows_inventory(struct host *host);

void rules_for_windows_registration(struct report *report);
void rules_for_adapters(struct report *report);

void windows_fix_disable(const struct report *report, struct finding *finding,
                         const struct driver *driver);
/* Gives the library a value in the Vendors key that loaders take. */
void windows_fix_register(const struct report *report, struct finding *finding,
                          const char *library);
/* PACKAGE_NONE, and all that is no GPU maker's, stands for the drivers of the machine's GPUs. */
void windows_advise_install(const struct report *report, struct finding *finding,
                            enum package package, bool again);
void windows_advise_dependency(struct finding *finding, const char *file);
/* For a fix that changes the machine. */
void advise_elevation(const struct report *report, struct finding *finding);

#endif
