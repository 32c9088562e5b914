/*
 * Gives a finding its fix: a command for this distribution, which the user can paste and clprobe
 * never runs. It has no comment, and writes over no file. Where there is none, there is advice.
 */
#ifndef CLPROBE_DOCTOR_FIXES_H
#define CLPROBE_DOCTOR_FIXES_H

#include "doctor/packages.h"

const char *sudo(const struct report *report);
/* Sets the command, whose variable words must come from shell_pasteable. */
void fix_with(js *finding, const char *format, ...) PRINTF_LIKE(2, 3);
/* A command for the superuser that takes a path or two. The second may be NULL. */
void fix_command(const struct report *report, js *finding, const char *command, const char *first,
                 const char *second);
/* For the entry of a loader, a driver or a run. */
void advise_on_timeout(js *finding, const js *entry);
void fix_disable(const struct report *report, js *finding, const js *driver);
void fix_register(const struct report *report, js *finding, const char *library);
/* Sets the file aside, and writes a new one that names the library. */
void fix_rewrite_icd(const struct report *report, js *finding, const char *path,
                     const char *library);
/* Gives the file a name that ends in .icd. */
void fix_rename_icd(const struct report *report, js *finding, const char *path);
/* Has the loader read the directory that the file lies in. */
void fix_use_directory(const struct report *report, js *finding, const char *icd);
void fix_export(const struct report *report, js *finding, const char *variable, const char *value);
/* Says how this container or sandbox is given that vendor's GPU. */
void fix_pass_gpu(const struct report *report, js *finding, uint64_t vendor_id);

#endif
