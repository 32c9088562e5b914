/* Finds Oclgrind, which packages do not register, and sets it up to report errors. */
#ifndef CLPROBE_DEVICE_OCLGRIND_H
#define CLPROBE_DEVICE_OCLGRIND_H

#include "model/driver.h"
#include "os/library.h"
#include "pool/pool.h"

#define OCLGRIND_LIBRARY LIBRARY_FILE("oclgrind-rt-icd")

/* Replaces the registered drivers with Oclgrind, or with nothing if it is not installed. */
void keep_only_oclgrind(struct drivers *drivers);
/* Overrides the variables that would hide its reports. For all checks, it does not optimise. */
void oclgrind_equip(struct team *team, bool all_checks);
/* Gives it the room of a large device, unless the user has chosen another. Call it before a probe.
 */
void oclgrind_lift_limits(void);

enum oclgrind_mode {
    OCLGRIND_RACES = 1,
    /* Only the first and the last work-group run. */
    OCLGRIND_TWO_GROUPS = 2,
    /* Equal launches give equal bytes, whatever races and atomics they have. */
    OCLGRIND_REPEATABLE = 4,
};

/* Takes any of those bits, for the workers that are yet to start. */
void oclgrind_set_mode(struct team *team, unsigned mode);

#endif
