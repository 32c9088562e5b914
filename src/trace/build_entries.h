/* Makes an entry of the report's builds from a build inside the application. */
#ifndef CLPROBE_TRACE_BUILD_ENTRIES_H
#define CLPROBE_TRACE_BUILD_ENTRIES_H

#include "trace/origin/origins.h"
#include "trace/programs.h"

/* What the driver says of a build on one device. It can be asked only while the program lives. */
struct build_account {
    int32_t state;
    struct text log;
    /* Their records; or NULL. */
    js *kernels;
};

/* How one build ended on one device. */
struct ending_of_build {
    const struct device *device;
    enum outcome outcome;
    const char *function;
    /* OpenCL's code for a failure, or words for a process that ended. */
    int status;
    const char *detail;
    /* Negative if the compiler never finished. */
    double seconds;
    /* The call that waits, and the device's handle in it; NULL if the driver cannot be asked. */
    struct traced_call *call;
    uint64_t device_handle;
};

/* The handles are of the program, which may be 0, and of the device. */
void account_ask_log(struct build_account *account, struct traced_call *call,
                     uint64_t program_handle, uint64_t device_handle);
/* For a good build. It asks nothing if the same has happened before. */
void account_ask_kernels(struct build_account *account, const struct traced_program *program,
                         const struct device *device, struct traced_call *call,
                         uint64_t program_handle, uint64_t device_handle);
void account_free(struct build_account *account);
/*
 * Adds the entry to the program's builds and returns it, or NULL if the same has happened before.
 * The account is empty if the driver could not be asked.
 */
js *outcome_add(struct traced_program *program, const struct ending_of_build *ending,
                const struct build_account *account, struct origins *origins);

#endif
