/*
 * Gives a finding its remedy. A fix is a command for this system, which the user can paste
 * and clprobe never runs. It has no comment, and writes over no file. Advice is words.
 */
#ifndef CLPROBE_DOCTOR_FIXES_H
#define CLPROBE_DOCTOR_FIXES_H

#include "doctor/facts.h"

/* Adds a sentence to the advice. */
void advise(struct finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);
void advise_on_timeout(struct finding *finding, const struct verdict *verdict);
/* "sudo ", or "" where that is not needed. */
const char *sudo(const struct report *report);
/* Sets the command, whose variable words must come from shell_pasteable. */
void fix_with(struct finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);
/* A command for the superuser that takes a path or two. The second may be NULL. */
void fix_command(const struct report *report, struct finding *finding, const char *command,
                 const char *first, const char *second);
/* Renames an .icd or a .lay file so that no loader reads it. */
void fix_set_aside(const struct report *report, struct finding *finding, const char *path);
void fix_disable(const struct report *report, struct finding *finding, const struct driver *driver);
void fix_register(const struct report *report, struct finding *finding, const char *library);
/* Sets the file aside, and writes a new one that names the library. */
void fix_rewrite_icd(const struct report *report, struct finding *finding, const char *path,
                     const char *library);
/* Gives the file a name that ends in .icd. */
void fix_rename_icd(const struct report *report, struct finding *finding, const char *path);
/* Has the loader read the directory that the file lies in. */
void fix_use_directory(const struct report *report, struct finding *finding, const char *icd);
void fix_unset(struct finding *finding, const char *variable);
/* The second also says how a sandbox keeps the variable. */
void fix_set_variable(struct finding *finding, const char *variable, const char *value);
void fix_export(const struct report *report, struct finding *finding, const char *variable,
                const char *value);
/* Takes some items out of a variable's list of paths, and unsets it if none is left. */
void fix_drop_paths(const struct report *report, struct finding *finding, const char *variable,
                    const struct list *dropped);
/* Says how this container or sandbox is given that vendor's GPU. */
void fix_pass_gpu(const struct report *report, struct finding *finding, uint64_t vendor_id);

/* Whether a driver library of the package is there, registered or not. */
bool is_installed(const struct report *report, enum package package);
/* PACKAGE_MESA where that is all that the distribution has in the package's place. */
enum package package_here(const struct report *report, enum package package);
/* Unless `again`, it never advises what is installed. */
void fix_install(const struct report *report, struct finding *finding, enum package package,
                 bool again);
void fix_find_package(const struct report *report, struct finding *finding, const char *file);

#endif
