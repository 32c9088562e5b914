#include "run/attempt.h"

#include "device/quirks.h"
#include "os/system.h"
#include "run/types/types.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

/* Timed runs of each size of a sweep, unless --repeat is given. */
enum { SWEEP_REPEATS = 5 };
enum { SMALL_GUARD = 4096, LARGE_GUARD = 1 << 20 };
/* For how many seconds a simulator's reports may stream in. */
#define FLOOD_SECONDS 4.0

/* A sub-buffer must start at a multiple of the device's alignment. */
static size_t guard_size(const js *device, size_t buffer_size)
{
    const size_t alignment = size_max(
        1, size_min(LARGE_GUARD,
                    (size_t)property_uint(device, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0) / 8));
    const uint64_t most = property_uint(device, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", UINT64_MAX);
    const size_t size =
        most / 2 > buffer_size + 16 * (uint64_t)LARGE_GUARD ? LARGE_GUARD : SMALL_GUARD;
    return (size + alignment - 1) / alignment * alignment;
}

/* The worker suits the pattern of the guard zones to the numbers that the kernel expects. */
static enum guard_contents contents_of(const struct parameter *parameter)
{
    const struct scalar_type *declared = parameter->declared_type.scalar;
    const struct scalar_type *given = parameter->value.type.scalar;
    if (declared && equal(declared->name, "float"))
        return GUARD_FLOATS;
    return declared && declared->number_class != FLOATING_POINT && given &&
                   given->number_class != FLOATING_POINT
               ? GUARD_INTEGERS
               : GUARD_ANYTHING;
}

static unsigned image_type_of(const struct parameter *parameter)
{
    /* In the order of OpenCL's constants. */
    static const char *const names[] = {"image2d_t", "image3d_t",       "image2d_array_t",
                                        "image1d_t", "image1d_array_t", "image1d_buffer_t"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (equal(parameter->declaration->type, names[i]))
            return CL_MEM_OBJECT_IMAGE2D + i;
    const size_t axes = image_axes(parameter);
    return axes == 1   ? CL_MEM_OBJECT_IMAGE1D
           : axes == 2 ? CL_MEM_OBJECT_IMAGE2D
                       : CL_MEM_OBJECT_IMAGE3D;
}

static unsigned channel_type_of(const struct value *image)
{
    const struct scalar_type *type = image->type.scalar;
    const bool is_signed = type->number_class == SIGNED_INTEGER;
    if (type->number_class == FLOATING_POINT)
        return type->size == 2 ? CL_HALF_FLOAT : CL_FLOAT;
    /* The constants for 16 and for 32 bits follow the one for 8. */
    const unsigned narrowest = image->normalized ? (is_signed ? CL_SNORM_INT8 : CL_UNORM_INT8)
                                                 : (is_signed ? CL_SIGNED_INT8 : CL_UNSIGNED_INT8);
    return narrowest + (unsigned)type->size / 2;
}

static struct launch_image image_of(const struct parameter *parameter)
{
    if (parameter->recorded_image)
        return *parameter->recorded_image;
    const struct value *image = &parameter->value;
    const bool is_write_only = parameter->declaration->access_qualifier == ACCESS_WRITE_ONLY;
    return (struct launch_image){.type = image_type_of(parameter),
                                 .channel_order = image->type.width == 1   ? CL_R
                                                  : image->type.width == 2 ? CL_RG
                                                                           : CL_RGBA,
                                 .channel_type = channel_type_of(image),
                                 .flags = parameter->read_only ? CL_MEM_READ_ONLY
                                          : is_write_only      ? CL_MEM_WRITE_ONLY
                                                               : CL_MEM_READ_WRITE,
                                 .extent = image->extent};
}

static void add_argument(struct launch *launch, const struct run_plan *plan,
                         const struct parameter *parameter, const struct value *value,
                         bool read_back)
{
    static const enum argument_kind kinds[] = {
        [ROLE_VALUE] = ARGUMENT_VALUE,     [ROLE_BUFFER] = ARGUMENT_BUFFER,
        [ROLE_LOCAL] = ARGUMENT_LOCAL,     [ROLE_IMAGE] = ARGUMENT_IMAGE,
        [ROLE_SAMPLER] = ARGUMENT_SAMPLER,
    };
    AUTO(text_free) struct text bytes = {0};
    const bool has_data = value->kind == VALUE_DATA || value->kind == VALUE_IMAGE;
    const size_t size = has_data ? device_bytes(value) : value->count;
    /* Bytes that are already as the device wants them need no copy. */
    const bool is_laid_out = !has_data || value->bytes.length == size;
    const struct text *pattern = has_data && is_laid_out ? &value->bytes : &bytes;
    if (!is_laid_out) {
        /* A structure passed by value is sent whole, even if it is written as a fill. */
        do
            value_pad(value, &bytes);
        while (parameter->role == ROLE_VALUE && bytes.length < size);
    }
    const enum argument_kind kind = parameter->owner            ? ARGUMENT_ALIAS
                                    : value->kind == VALUE_NULL ? ARGUMENT_NULL
                                                                : kinds[parameter->role];
    struct launch_argument *argument =
        launch_add_argument(launch, parameter->label, kind, size, pattern->data, pattern->length);
    argument->read_back = read_back;
    argument->writable = is_writable_data(parameter);
    argument->sampler = value->sampler;
    argument->owner = parameter->owner ? (size_t)(parameter->owner - plan->parameters) : 0;
    argument->view = parameter->view;
    if (kind == ARGUMENT_IMAGE)
        argument->image = image_of(parameter);
    /* A simulator finds overruns by itself, and tells their addresses. */
    if (kind == ARGUMENT_BUFFER && !quirk_of(&launch->device, QUIRK_REPORTS_ERRORS)) {
        argument->guard = guard_size(launch->device.entry, size);
        argument->guard_contents = contents_of(parameter);
    }
}

/* False if the device could not take the launch, which has then been refused. */
static bool prepare(struct attempt *attempt, const struct run_plan *plan,
                    const struct runner *runner, const struct experiment *experiment)
{
    struct launch *launch = &attempt->launch;
    struct launch_order *order = &launch->order;
    const struct launchable *program =
        experiment->program ? experiment->program : &runner->built->launchable;
    *attempt = (struct attempt){.runner = runner,
                                .outputs = xcalloc(plan->parameter_count, sizeof *attempt->outputs),
                                .output_count = plan->parameter_count};
    launch_init(launch, plan->probe, runner->device, plan->kernel->name);
    launch->run.is_users = true;
    launch->is_tentative = true;
    launch->log.patience = quirk_of(runner->device, QUIRK_REPORTS_ERRORS) ? FLOOD_SECONDS : 0;
    codec_copy(&program_spec_codec, &order->program, &program->spec);
    text_add(&launch->job.data, program->bytes.data, program->bytes.length);
    order->global = plan->global;
    order->local = runner_local_size(plan, runner);
    order->offset = plan->options->offset;
    order->litter = experiment->litter;

    AUTO(text_free) struct text reason = {0};
    if (!check_launch(plan, runner, &order->local, &reason)) {
        launch_refuse(launch, reason.data);
        return false;
    }
    if (runner->kernel->driver_name)
        set_string(&order->kernel, runner->kernel->driver_name);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const bool replaced = experiment->values && experiment->values[i].bytes.length;
        add_argument(launch, plan, parameter, replaced ? &experiment->values[i] : &parameter->value,
                     experiment->reads_all
                         ? is_writable_data(parameter)
                         : parameter->read_back || is_watched_output(plan, parameter));
    }
    return true;
}

void attempt_start(struct attempt *attempt, const struct run_plan *plan,
                   const struct runner *runner)
{
    const struct run_options *options = plan->options;
    const bool accepted = prepare(attempt, plan, runner, &(struct experiment){0});
    struct launch_order *order = &attempt->launch.order;
    order->repeat = options->sweep && !options->repeat ? SWEEP_REPEATS : options->repeat;
    order->finds_reads = !plan->skips_reads;
    EACH (argument, order->arguments, order->argument_count)
        order->tells_addresses |= argument->kind == ARGUMENT_BUFFER && !argument->guard;
    if (!plan->is_recorded)
        run_plan_warn(plan, &attempt->launch.run.warnings);
    if (accepted)
        launch_submit(&attempt->launch);
}

void attempt_collect(struct attempt *attempt, const struct run_plan *plan)
{
    struct text *received = attempt->launch.outputs;
    attempt->is_partial = attempt->launch.log.is_flood;
    for (size_t i = 0; received && i < plan->parameter_count; i++) {
        const struct value *model = &plan->parameters[i].value;
        if (received[i].length && received[i].length == device_bytes(model))
            attempt->outputs[i] = value_from_device(model, &received[i]);
    }
}

bool attempt_run_experiment(struct attempt *attempt, const struct run_plan *plan,
                            const struct runner *runner, struct experiment experiment)
{
    struct pool *pool = plan->probe->pool;
    struct job *job = &attempt->launch.job;
    if (!prepare(attempt, plan, runner, &experiment))
        return false;
    launch_submit(&attempt->launch);
    const double started = clock_seconds();
    while (pool_step(pool, ONE_JOB_IN_ALL))
        if (experiment.time_limit > 0 && clock_seconds() - started > experiment.time_limit)
            pool_cancel(pool, job);
    attempt_collect(attempt, plan);
    return job->end == JOB_DONE && !attempt->launch.run.error && !attempt->launch.log.is_fatal;
}

const struct value *attempt_output(const struct attempt *attempt, size_t parameter)
{
    return attempt->outputs[parameter].bytes.length ? &attempt->outputs[parameter] : NULL;
}

struct mismatch attempt_mismatch(const struct attempt *attempt, const struct run_plan *plan,
                                 size_t parameter, const struct value *wanted,
                                 struct tolerance tolerance)
{
    const struct value *output = attempt_output(attempt, parameter);
    if (!output || !wanted)
        return (struct mismatch){0};
    const struct layout *layout =
        output->type.width == 3 ? NULL : layout_for(&plan->parameters[parameter], wanted);
    return compare_values(output, wanted, layout, tolerance);
}

void attempt_compare(struct attempt *attempt, const struct run_plan *plan, size_t parameter,
                     const struct value *wanted, const char *against)
{
    struct mismatch mismatch =
        attempt_mismatch(attempt, plan, parameter, wanted, plan->options->tolerance);
    run_add_mismatch(&attempt->launch.run, &mismatch, plan->parameters[parameter].label, against);
}

void attempt_free(struct attempt *attempt)
{
    EACH (output, attempt->outputs, attempt->output_count)
        value_free(output);
    free(attempt->outputs);
    launch_free(&attempt->launch);
    *attempt = (struct attempt){0};
}
