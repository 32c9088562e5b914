/* Loads drivers as applications do, and compares that with what each offers alone. */
#ifndef CLPROBE_DOCTOR_TRIALS_H
#define CLPROBE_DOCTOR_TRIALS_H

#include "device/probe.h"
#include "model/run.h"

/* Gives the host its `together` and its `conflicts`, and what each of its loaders sees. */
void try_together(struct probe *probe);
/*
 * The same with the smoke test, since compilers that are loaded late clash only then. Call it once
 * the drivers have run that test alone, and are unloaded.
 */
void try_computing_together(struct probe *probe);
/* Where workers load drivers directly, repeats the smoke test through the loader and its layers. */
void try_through_loader(struct probe *probe);
/* Lets each driver's worker end as a program does, since drivers also crash on the way out. */
void try_unloading(struct probe *probe);
/* Gives each working driver its `cxx_runtime`, while the workers that compiled are alive. */
void note_cxx_runtimes(struct probe *probe);
/* Gives `in_cxx` to each driver that fails in a C++ program. Call it once those have ended. */
void try_in_cxx_programs(struct probe *probe);

/* Queues a listing by another process than the drivers' own, without layers if those are broken. */
struct survey *start_trial_survey(const struct probe *probe, struct team *team);
/* Adds the ids of those devices of the drivers with these indices that `seen` lacks. */
void find_lost_devices(const struct probe *probe, const size_t *drivers, size_t count,
                       struct survey *seen, struct list *lost);

/* A device that has passed the smoke test alone, and fails it in another process. */
struct retest_failure {
    /* The id in the probe's report; NULL if no device fails, and then there is nothing to free. */
    const char *device;
    char *description;
    /* The build log, and what the driver has printed. */
    char *output;
};

struct retest_failure retest_devices(const struct probe *probe, const size_t *drivers, size_t count,
                                     struct survey *seen);

#endif
