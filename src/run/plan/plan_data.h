/* What a plan holds. plan.h makes one, with the help of parameter.h and defaults.h. */
#ifndef CLPROBE_RUN_PLAN_DATA_H
#define CLPROBE_RUN_PLAN_DATA_H

#include "compile/result.h"
#include "model/launch_range.h"
#include "model/report.h"
#include "run/values/compare.h"

enum role { ROLE_UNKNOWN, ROLE_VALUE, ROLE_BUFFER, ROLE_LOCAL, ROLE_IMAGE, ROLE_SAMPLER };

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
    struct tolerance tolerance;
    bool check;
    bool sweep;
    /* As in "16x16"; empty for the powers of two. */
    struct list sweep_sizes;
    uint64_t repeat;
    uint64_t seed;
};

struct parameter {
    /* Empty where no driver describes it. */
    const struct kernel_argument *declaration;
    /* Its name, or else its index. */
    char *label;
    enum role role;
    /* The type of the value or of the elements; NULL unless a compiler can be asked about it. */
    char *type_name;
    /* For a typedef or an enum, the type that it stands for. */
    struct data_type declared_type;
    /* The size of a type that is not built in, if a compiler has told it; else 0. */
    size_t learned_size;
    /* Where the numbers of that type lie, or NULL if that is not known. */
    struct layout *layout;
    /* It was given an initialiser whose numbers could not be held against its members. */
    bool is_unchecked;
    bool is_enum;
    /* Its value was given as structures, so an expectation counts in them too. */
    bool holds_structures;
    bool read_only;
    bool has_value;
    struct value value;
    /* What clprobe has chosen, as -a would write it, or NULL. */
    char *guess;
    bool has_default_contents;
    /* Random integers have led the kernel astray, so the guess is all ones. */
    bool is_tamed;
    /* How many times larger than the first guess it is, or 0 if it is given; and the bytes of that.
     */
    size_t growth;
    size_t first_bytes;
    /* The text after --expect's "=", and what it stands for. */
    const char *expectation;
    struct value expected;
    bool read_back;
};

/* A device that has built the program. */
struct runner {
    const struct device *device;
    const struct result *built;
    /* As this device's compiler describes it; NULL if the program lacks it there. */
    const struct kernel *kernel;
};

struct batch;
struct probe;

struct run_plan {
    const struct run_options *options;
    /* The fullest of the devices' descriptions. */
    const struct kernel *kernel;
    struct runner *runners;
    size_t runner_count;
    struct probe *probe;
    const struct batch *batch;
    struct parameter *parameters;
    size_t parameter_count;
    struct range global;
    /* For a kernel whose work-items each take a whole column or row: the sizes of its data. */
    struct range picture;
    /* Without axes, it is the one that a device's kernel requires, or else the driver's choice. */
    struct range local;
    /* The local size is the one that --check has chosen. */
    bool guesses_local;
    /* A launch with earlier guesses has crashed, which need not have been their fault. */
    bool has_crashed;
    /* The most bytes that any of the devices can allocate, and that this machine can hold. */
    size_t device_limit;
    size_t host_limit;
};

#endif
