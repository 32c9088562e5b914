#include "replay/bench.h"

#include "run/plan/steps.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

void bench_open(struct bench *bench, struct probe *probe, const struct runner *runner,
                const struct program *program, const struct run_options *options)
{
    const size_t count = (size_t)runner->kernel->arity.value;
    *bench = (struct bench){*options,
                            {.options = &bench->options,
                             .kernel = runner->kernel,
                             .probe = probe,
                             .program = program,
                             .parameters = xcalloc(count, sizeof(struct parameter)),
                             .parameter_count = count,
                             .is_recorded = true},
                            xcalloc(count, sizeof(struct parameter))};
    *APPEND(bench->plan.runners, bench->plan.runner_count) = *runner;
    for (size_t i = 0; i < count; i++) {
        struct parameter *parameter = &bench->plan.parameters[i];
        parameter_declare(parameter, runner->kernel, i);
        if (!parameter->declaration->name) {
            free(parameter->label);
            parameter->label = xformat("arg%zu", i);
        }
        bench->declared[i] =
            (struct parameter){.role = parameter->role, .read_only = parameter->read_only};
        if (parameter->declared_type.scalar)
            parameter->layout = layout_of_type(parameter->declared_type);
    }
}

/* The value borrows the bytes. */
static struct value value_of(const struct parameter *parameter, enum value_kind kind, char *bytes,
                             size_t size)
{
    const struct scalar_type *scalar = reading_of(parameter).scalar;
    if (size % scalar->size)
        scalar = scalar_type_of(UNSIGNED_INTEGER, 1);
    return (struct value){kind, {scalar, 1}, size / scalar->size, {bytes, size}};
}

static size_t owner_of(const struct recorded_launch *launch, size_t memory)
{
    size_t owner = 0;
    while (launch->arguments[owner].kind != RECORDED_MEMORY ||
           launch->arguments[owner].memory != memory)
        owner++;
    return owner;
}

/* The first argument in a memory has all of that as its value, and the others refer to it. */
static void load_memory(struct bench *bench, size_t index)
{
    const struct recorded_launch *launch = &bench->loaded->launch;
    const struct recorded_argument *argument = &launch->arguments[index];
    const struct recorded_memory *memory = &launch->memories[argument->memory];
    struct parameter *parameter = &bench->plan.parameters[index];
    const size_t owner = owner_of(launch, argument->memory);
    parameter->role = memory->image.type ? ROLE_IMAGE : ROLE_BUFFER;
    parameter->recorded_image = memory->image.type ? &memory->image : NULL;
    parameter->read_only = true;
    if (argument->size < memory->size)
        parameter->view = (struct slice){argument->offset, argument->size};
    if (owner != index) {
        parameter->owner = &bench->plan.parameters[owner];
        parameter->value.kind = VALUE_NULL;
        return;
    }
    parameter->value = value_of(parameter, memory->image.type ? VALUE_IMAGE : VALUE_DATA,
                                bench->loaded->memories[argument->memory].before, memory->size);
    parameter->value.extent = memory->image.extent;
}

static bool is_zeros(const struct text *bytes)
{
    for (size_t i = 0; i < bytes->length; i++)
        if (bytes->data[i])
            return false;
    return true;
}

/* A handle that the tracer did not know is recorded as a value, and would crash the driver here. */
static bool suits(enum role role, const struct recorded_argument *argument, bool is_image)
{
    switch (argument->kind) {
    case RECORDED_MEMORY:
        return role == ROLE_UNKNOWN || role == (is_image ? ROLE_IMAGE : ROLE_BUFFER) ||
               (is_image && role == ROLE_VALUE);
    case RECORDED_SAMPLER:
        return role == ROLE_UNKNOWN || role == ROLE_SAMPLER || role == ROLE_VALUE;
    case RECORDED_NOTHING:
        return role == ROLE_UNKNOWN || role == ROLE_LOCAL || role == ROLE_BUFFER;
    default:
        return role == ROLE_UNKNOWN || role == ROLE_VALUE ||
               (role == ROLE_BUFFER && is_zeros(&argument->value));
    }
}

static bool load_argument(struct bench *bench, size_t index, struct text *reason)
{
    const struct recorded_launch *launch = &bench->loaded->launch;
    const struct recorded_argument *argument = &launch->arguments[index];
    struct parameter *parameter = &bench->plan.parameters[index];
    const enum role role = bench->declared[index].role;
    if (argument->kind == RECORDED_MEMORY) {
        load_memory(bench, index);
    } else if (argument->kind == RECORDED_SAMPLER) {
        parameter->role = ROLE_SAMPLER;
        parameter->value = (struct value){VALUE_SAMPLER, .sampler = argument->sampler};
    } else if (role == ROLE_BUFFER) {
        parameter->value.kind = VALUE_NULL;
    } else if (argument->kind == RECORDED_NOTHING) {
        parameter->role = ROLE_LOCAL;
        parameter->value = (struct value){VALUE_LOCAL, .count = argument->size};
    } else {
        parameter->role = ROLE_VALUE;
        parameter->value = value_of(parameter, VALUE_DATA, argument->value.data, argument->size);
    }
    return suits(role, argument, parameter->recorded_image) ||
           fail(reason, "what was recorded for %s does not suit its type here, %s",
                parameter->label, string_or(parameter->declaration->type, "?"));
}

static bool is_covered(const struct bench *bench, const struct launch_output *output)
{
    EACH (other, bench->outputs, bench->output_count)
        if (other->owner == output->owner && other->offset <= output->offset &&
            other->offset + other->size >= output->offset + output->size)
            return true;
    return false;
}

/* An argument that is declared read-only counts too if it has changed, as a cast allows. */
static void find_outputs(struct bench *bench, bool of_read_only)
{
    const struct recorded_launch *launch = &bench->loaded->launch;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct recorded_argument *argument = &launch->arguments[i];
        if (argument->kind != RECORDED_MEMORY || bench->declared[i].read_only != of_read_only)
            continue;
        const struct loaded_memory *memory = &bench->loaded->memories[argument->memory];
        const struct launch_output output = {&bench->plan.parameters[i],
                                             owner_of(launch, argument->memory),
                                             argument->offset,
                                             argument->size,
                                             memory->before + argument->offset,
                                             memory->after ? memory->after + argument->offset
                                                           : NULL};
        struct parameter *owner = &bench->plan.parameters[output.owner];
        const bool has_changed = memory->after && memory->after != memory->before;
        if ((of_read_only ? !has_changed || owner->read_back
                          : !has_changed && launch->memories[argument->memory].image.flags ==
                                                CL_MEM_READ_ONLY) ||
            is_covered(bench, &output))
            continue;
        *APPEND(bench->outputs, bench->output_count) = output;
        owner->read_only = false;
        owner->read_back = true;
    }
}

bool bench_load(struct bench *bench, const struct loaded_launch *loaded, struct text *reason)
{
    const struct recorded_launch *launch = &loaded->launch;
    struct run_plan *plan = &bench->plan;
    bench->loaded = loaded;
    if (launch->argument_count != plan->parameter_count)
        return fail(reason, "the kernel has %zu parameter%s here, and %zu in the recording",
                    plan->parameter_count, plural(plan->parameter_count), launch->argument_count);
    bench->options.offset = launch->offset;
    plan->global = launch->global;
    plan->local = launch->local;
    if (bench->options.check && !runner_local_size(plan, plan->runners).axes)
        plan->local = group_for_check(plan);
    for (size_t i = 0; i < plan->parameter_count; i++)
        if (!load_argument(bench, i, reason))
            return false;
    find_outputs(bench, false);
    find_outputs(bench, true);
    return true;
}

void bench_unload(struct bench *bench)
{
    for (size_t i = 0; i < bench->plan.parameter_count; i++) {
        struct parameter *parameter = &bench->plan.parameters[i];
        parameter->role = bench->declared[i].role;
        parameter->read_only = bench->declared[i].read_only;
        parameter->read_back = false;
        parameter->value = (struct value){0};
        parameter->recorded_image = NULL;
        parameter->owner = NULL;
        parameter->view = (struct slice){0};
    }
    free(bench->outputs);
    bench->outputs = NULL;
    bench->output_count = 0;
    bench->loaded = NULL;
}

bool bench_lacks_type(const struct bench *bench, const struct parameter *parameter)
{
    return !bench->knows_types && parameter->type_name && !parameter->declared_type.scalar &&
           (parameter->role == ROLE_BUFFER || parameter->role == ROLE_VALUE);
}

void bench_learn_types(struct bench *bench)
{
    bool lacks_any = false;
    EACH (parameter, bench->plan.parameters, bench->plan.parameter_count)
        lacks_any |= bench_lacks_type(bench, parameter);
    if (!lacks_any || !bench->plan.runners->built->launchable.spec.part_count)
        return;
    AUTO(text_free) struct text error = {0};
    EACH (parameter, bench->plan.parameters, bench->plan.parameter_count) {
        layout_free(parameter->layout);
        parameter->layout = NULL;
    }
    types_learn(&bench->plan, &error);
    bench->knows_types = true;
}

const char *replayed_bytes(const struct attempt *attempt, const struct launch_output *output)
{
    const struct value *value = attempt->outputs ? attempt_output(attempt, output->owner) : NULL;
    return value ? value->bytes.data + output->offset : NULL;
}

void bench_close(struct bench *bench)
{
    bench_unload(bench);
    run_plan_free(&bench->plan);
    free(bench->declared);
    map_free(&bench->sound_shapes);
}
