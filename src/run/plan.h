/* What `run` is asked for, resolved against a kernel's signature. */
#ifndef CLPROBE_RUN_PLAN_H
#define CLPROBE_RUN_PLAN_H

#include "value/value.h"

enum role { ROLE_UNKNOWN, ROLE_VALUE, ROLE_BUFFER, ROLE_LOCAL, ROLE_IMAGE, ROLE_SAMPLER };

struct range {
    size_t sizes[3];
    /* 0 if not given. */
    size_t axes;
};

struct run_options {
    const char *kernel;
    struct range global;
    struct range local;
    struct range offset;
    /* Each is ARG=VALUE, or ARG alone for prints. */
    struct list arguments;
    struct list expectations;
    struct list prints;
    struct list saves;
    double tolerance;
    uint64_t repeat;
    uint64_t seed;
};

struct parameter {
    /* The report's description, or NULL where the driver gives none. */
    const js *declaration;
    /* Its name, or else its index. */
    char *label;
    enum role role;
    struct data_type declared_type;
    bool read_only;
    bool has_value;
    struct value value;
    /* The text after --expect's "=", and what it stands for. */
    const char *expectation;
    struct value expected;
    bool read_back;
};

struct run_plan {
    const struct run_options *options;
    const js *kernel;
    struct parameter *parameters;
    size_t parameter_count;
    struct range global;
    struct range local;
    /* The most bytes that any of the devices can allocate, and that this machine can hold. */
    size_t device_limit;
    size_t host_limit;
    /* The options that stand for what was chosen by default. */
    struct list defaults;
};

/* The kernel that the options name among a build's, or the only one. */
const js *choose_kernel(const js *kernels, const char *name, struct text *error);
/* The plan must have its options, kernel and limits. Free it also after a failure. */
bool run_plan_resolve(struct run_plan *plan, struct text *error);
/* The parameter that ARG or ARG=... names, or NULL. */
struct parameter *run_plan_find(const struct run_plan *plan, const char *option);
bool parameter_assign(const struct run_plan *plan, struct parameter *parameter, const char *spec,
                      struct text *error);
/* How many numbers the size of this parameter's image has. */
size_t image_axes(const struct parameter *parameter);
void run_plan_free(struct run_plan *plan);

#endif
