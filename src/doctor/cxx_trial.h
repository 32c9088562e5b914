/*
 * Tries drivers as a C++ program meets them. A process holds one libstdc++, and there the system's
 * is loaded first, in place of any that a driver brings along.
 */
#ifndef CLPROBE_DOCTOR_CXX_TRIAL_H
#define CLPROBE_DOCTOR_CXX_TRIAL_H

#include "device/probe.h"

/* Gives each working driver its `cxx_runtime`. Call it while the workers that compiled are alive.
 */
void note_cxx_runtimes(struct probe *probe);
/* Gives `in_cxx` to each driver that fails there. Call it once those workers have ended. */
void try_in_cxx_programs(struct probe *probe);

#endif
