#include "pool/scaling.h"

/* Two workers may always start together, and more only if all are ready within these seconds. */
#define LONGEST_JOINT_START_UP 0.2
enum { FEWEST_STARTING = 2 };
/* A worker costs more than its own start-up: it delays the others', and must be ended. */
enum { START_UPS_TO_PAY = 2 };

static bool has_room_to_start(const struct workload *workload)
{
    return workload->starting_workers < FEWEST_STARTING ||
           (workload->start_up_seconds > 0 &&
            (double)workload->starting_workers * workload->start_up_seconds <
                LONGEST_JOINT_START_UP);
}

bool another_worker_pays(const struct workload *workload)
{
    if (!workload->busy_workers)
        return true;
    if (!has_room_to_start(workload))
        return false;
    /* No job has been quick enough to finish yet. */
    if (workload->done_weight <= 0)
        return true;
    const double queued_seconds =
        workload->queued_weight / workload->done_weight * workload->done_seconds;
    const double price = START_UPS_TO_PAY * workload->start_up_seconds;
    return queued_seconds / (double)workload->busy_workers > price ||
           workload->stalled_seconds > price;
}
