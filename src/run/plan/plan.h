/* What `run` is asked for, resolved against a kernel's signature. */
#ifndef CLPROBE_RUN_PLAN_PLAN_H
#define CLPROBE_RUN_PLAN_PLAN_H

#include "compile/batch.h"
#include "run/options.h"

enum role { ROLE_UNKNOWN, ROLE_VALUE, ROLE_BUFFER, ROLE_LOCAL, ROLE_IMAGE, ROLE_SAMPLER };

/* One of the kernel's parameters: its type, its value, and what it is expected to hold. */
struct parameter {
    /* Empty where no driver describes it. */
    const struct kernel_argument *declaration;
    /* The parameter's name, or else its index. */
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
    /* The numbers of its initialiser could not be held against the type's members. */
    bool is_unchecked;
    bool is_enum;
    /* The value was given as structures, so an expectation counts in them too. */
    bool holds_structures;
    bool read_only;
    bool has_value;
    struct value value;
    /* What clprobe has chosen, as -a would write it, or NULL. */
    char *guess;
    /* The user has not said what the buffer or the image holds. */
    bool has_default_contents;
    /* Random integers have led the kernel astray, so the guess is all ones. */
    bool is_tamed;
    /* How many times larger than the first guess the value is, or 0 if the user gave it. */
    size_t growth;
    /* The size of the first guess. */
    size_t first_bytes;
    /* The text after --expect's "=", and what it stands for. */
    const char *expectation;
    struct value expected;
    bool read_back;

    /* The rest are for a recorded launch, and borrowed. The image as the application made it. */
    const struct launch_image *recorded_image;
    /* The earlier parameter whose memory this one has too, in place of a value of its own. */
    const struct parameter *owner;
    /* If it has a length, the kernel gets only this part of the memory. */
    struct slice view;
};

/* A device that has built the program. */
struct runner {
    const struct device *device;
    const struct result *built;
    /* As this device's compiler describes it; NULL if the program lacks it there. */
    const struct kernel *kernel;
};

/* A kernel, the devices that it runs on, and all its values and sizes. */
struct run_plan {
    const struct run_options *options;
    /* The fullest of the devices' descriptions. */
    const struct kernel *kernel;
    struct runner *runners;
    size_t runner_count;
    struct probe *probe;
    const struct program *program;
    struct parameter *parameters;
    size_t parameter_count;
    struct range global;
    /* For a kernel whose work-items each take a whole column or row: the sizes of its data. */
    struct range picture;
    /* Without axes, each device takes what its kernel requires, or else the driver's choice. */
    struct range local;
    /* The local size is the one that --check has chosen. */
    bool guesses_local;
    /* A launch with earlier guesses has crashed, which need not have been their fault. */
    bool has_crashed;
    /* The sizes and the values are an application's, and not the user's. */
    bool is_recorded;
    /* The further launches that find reads beyond a buffer are left out. */
    bool skips_reads;
    /* The most bytes that any of the devices can allocate, and that this machine can hold. */
    size_t device_limit;
    size_t host_limit;
};

/* The plan must have its options and its runners. Free it also after a failure. */
bool run_plan_resolve(struct run_plan *plan, struct text *error);
void run_plan_free(struct run_plan *plan);
/* Adds what a run goes on with, though it is probably not what the user meant. */
void run_plan_warn(const struct run_plan *plan, struct list *warnings);
/* Adds all that clprobe has chosen, as the words of a command line. */
void run_plan_defaults(const struct run_plan *plan, struct list *words);
/* Whether --save ARG=FILE writes an .npy array: if FILE is named so, or is an array of some -a. */
bool saves_array(const struct run_plan *plan, const char *option);

/* Gives the plan a runner for each good build of the batch, the program, and its limits. */
void runners_gather(struct run_plan *plan, const struct batch *batch);
/* The plan's local size, or else the one that the runner's kernel requires. */
struct range runner_local_size(const struct run_plan *plan, const struct runner *runner);
/* Holds a launch against the device's and the kernel's limits. The local size may lack axes. */
bool check_launch(const struct run_plan *plan, const struct runner *runner,
                  const struct range *local, struct text *error);

/* The parameter that ARG or ARG=... names, or NULL. */
struct parameter *run_plan_find(const struct run_plan *plan, const char *option);
bool is_constant(const struct parameter *parameter);
/* What the parameter's value takes on the device. */
size_t parameter_bytes(const struct parameter *parameter);
/* Whether it is a buffer or an image that the kernel may write. */
bool is_writable_data(const struct parameter *parameter);
/* Whether clprobe has chosen its contents, and so reports what the kernel leaves unwritten. */
bool is_watched_output(const struct run_plan *plan, const struct parameter *parameter);
/* How many numbers the size of the parameter's image has. */
size_t image_axes(const struct parameter *parameter);

/* Chooses a value again, after a change to its growth or to the launch. */
bool guess_value(const struct run_plan *plan, struct parameter *parameter, struct text *error);
/* Halves a global size that nothing of the user's has led to. False if it cannot. */
bool shrink_global(struct run_plan *plan);
/* The first local size that --check tries. */
struct range group_for_check(const struct run_plan *plan);
/* The local sizes for --check to try after the first, without axes where one does not fit. False
 * after the last. */
bool other_group(const struct run_plan *plan, const struct range *first, size_t index,
                 struct range *group);

#endif
