/* What clprobe runs in. That decides which drivers it can reach, and which fixes can work. */
#ifndef CLPROBE_DOCTOR_LINUX_HOST_ENVIRONMENT_H
#define CLPROBE_DOCTOR_LINUX_HOST_ENVIRONMENT_H

#include "model/report.h"

/* At most one of those up to PLACE_DOCKER holds. The rest may hold as well. */
enum host_kind {
    HOST_FLATPAK,
    HOST_SNAP,
    HOST_APPTAINER,
    HOST_KUBERNETES,
    HOST_PODMAN,
    HOST_DOCKER,
    HOST_WSL,
    HOST_NIXOS,
    HOST_TERMUX,
    HOST_COUNT
};

/* Adds the distribution, the user's rights and the places to a report's host. */
void inventory_host_environment(js *host, const char *root);

bool runs_in(const struct report *report, enum host_kind place);
/* Docker, Podman, Kubernetes or Apptainer. */
bool in_container(const struct report *report);
/* Flatpak or Snap. */
bool in_sandbox(const struct report *report);
/* False where no command changes /usr or /etc for good: a sandbox, a read-only image, NixOS. */
bool system_is_changeable(const struct report *report);
/* Where it is not: the end of a sentence that says where a change is made instead. */
const char *where_changes_go(const struct report *report);
/* The name is as in /proc/modules. False if the kernel does not say. */
bool module_is_loaded(const struct report *report, const char *name);

#endif
