/* Loads drivers as applications do, in one process, and compares with what each offers alone. */
#ifndef CLPROBE_DOCTOR_TRIALS_H
#define CLPROBE_DOCTOR_TRIALS_H

#include "device/probe.h"

/* Whether some driver works only without the layers. */
bool layers_are_broken(const struct probe *probe);
/* Queues the enumeration of what the team's loader offers, without layers if those are broken. */
struct driver *start_enumeration(const struct probe *probe, struct team *team);
/* Adds "together" and "conflicts" to the host, and what each of the host's "loaders" sees. */
void probe_together(struct probe *probe);
/*
 * The same with the smoke test, since compilers that are loaded late clash only then. Call it once
 * the drivers have run that alone, and are unloaded.
 */
void probe_compute_together(struct probe *probe);
/* Lets each driver's worker end as a program does, since drivers also crash on the way out. */
void probe_unload(struct probe *probe);

#endif
