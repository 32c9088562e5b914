/* What is installed, and the fixes that install something where that can be done. */
#ifndef CLPROBE_DOCTOR_PACKAGES_H
#define CLPROBE_DOCTOR_PACKAGES_H

#include "model/report.h"
#include "opencl/known.h"

/* Whether a driver library of the package is there, registered or not. */
bool is_installed(const struct report *report, enum package package);
/* PACKAGE_MESA where that is all that the distribution has in the package's place. */
enum package package_here(const struct report *report, enum package package);
/* Unless `again`, it never advises what is installed. */
void fix_install(const struct report *report, js *finding, enum package package, bool again);
void fix_find_package(const struct report *report, js *finding, const char *file);

#endif
