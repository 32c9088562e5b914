/* One launch on one device. It knows nothing of plans or of the command line. */
#ifndef CLPROBE_RUN_LAUNCH_H
#define CLPROBE_RUN_LAUNCH_H

#include "device/probe.h"
#include "model/launch.h"
#include "run/simulator_log.h"

/* An order on its way through a worker. It must stay in place until the pool has run. */
struct launch {
    struct probe *probe;
    struct device device;
    /* The caller fills the order. The program's parts and the patterns lie in the job's data. */
    struct launch_order order;
    struct job job;
    /* Optional. Gets each piece that is read back, in order, in place of `outputs`. */
    void (*on_output)(struct launch *launch, const char *bytes, size_t length);
    /* Optional. Called once the run has its verdict. */
    void (*on_done)(struct launch *launch);
    void *context;
    /* A fault may be clprobe's own doing, so it is not held against the driver. */
    bool is_tentative;

    /* The result, which runs_add can take away. */
    struct run run;
    /* By argument, once the launch is submitted: the bytes that were read back. */
    struct text *outputs;
    struct simulator_log log;
    /* Of the two launches around a pause. */
    uint64_t stamps[2][STAMP_COUNT];
    size_t stamp_count;
    /* The work-groups that the worker chose are larger than the kernel's stated limit. */
    bool exceeds_kernel_limit;

    /* The launch's own. */
    enum run_stage stage;
    double *seconds;
    size_t timed_runs;
    uint64_t *addresses;
};

void launch_init(struct launch *launch, struct probe *probe, const struct device *device,
                 const char *kernel);
/* Copies the bytes, which repeat to fill the size. The result lasts until the next addition. */
struct launch_argument *launch_add_argument(struct launch *launch, const char *name,
                                            enum argument_kind kind, size_t size, const void *bytes,
                                            size_t length) NEVER_NULL;
/* Whether the device says that its byte order is not the host's. launch_submit refuses it. */
bool has_other_byte_order(const js *device);
void launch_submit(struct launch *launch);
/* Ends a launch that is not tried, since the device could not take it. */
void launch_refuse(struct launch *launch, const char *reason);
/* Gives the run the fault or the error that a job has ended in, at that stage. */
void launch_take_failure(struct launch *launch, const struct job *job, enum run_stage stage);
/* If the worker has crashed or hung, records that in its driver's entry. */
void launch_blame_driver(const struct launch *launch, const struct job *job);
void launch_free(struct launch *launch);

#endif
