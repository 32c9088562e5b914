/*
 * Decides whether one more worker pays for its start-up. On NVIDIA, workers create their contexts
 * one after another, and all that start together are ready only when the last one is.
 */
#ifndef CLPROBE_POOL_SCALING_H
#define CLPROBE_POOL_SCALING_H

#include <stdbool.h>
#include <stddef.h>

/* What is known of one team. */
struct workload {
    size_t busy_workers;
    /* The busy workers that have yet to reach the compiler. */
    size_t starting_workers;
    /* From a worker's first heavy job to its compiler, as last seen; 0 until then. */
    double start_up_seconds;
    double queued_weight;
    /* Of the finished jobs, without their start-up. */
    double done_weight;
    double done_seconds;
    /* Since a job last left the queue. */
    double stalled_seconds;
};

bool another_worker_pays(const struct workload *workload);

#endif
