#include "run/execute.h"

#include "build/batch.h"
#include "device/quirks.h"
#include "run/image.h"
#include "run/launch.h"
#include "run/limits.h"
#include "run/runners.h"
#include "run/saves.h"
#include "run/simulator.h"
#include "run/sweep.h"
#include "run/types.h"
#include "run/warnings.h"
#include "value/compare.h"
#include "value/npy.h"

enum { GUARD_BYTES = 4096, LARGEST_ALIGNMENT = 1 << 20 };

struct execution {
    struct launch launch;
    const struct result *built;
    /* By parameter: the bytes as they arrive, then the values. */
    struct text *received;
    struct value *outputs;
};

/* A sub-buffer must start at a multiple of the device's alignment. */
static size_t guard_size(const js *device)
{
    const size_t alignment = size_max(
        1, size_min(LARGEST_ALIGNMENT,
                    (size_t)property_uint(device, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0) / 8));
    return (GUARD_BYTES + alignment - 1) / alignment * alignment;
}

/* The worker suits the guards' pattern to it. */
static const char *contents_of(const struct parameter *parameter)
{
    const struct scalar_type *declared = parameter->declared_type.scalar;
    const struct scalar_type *given = parameter->value.type.scalar;
    if (declared && equal(declared->name, "float"))
        return "floats";
    return declared && declared->number_class != FLOATING_POINT && given &&
                   given->number_class != FLOATING_POINT
               ? "integers"
               : "anything";
}

static void add_argument(struct launch *launch, const struct parameter *parameter)
{
    static const char *const kinds[] = {
        [ROLE_VALUE] = "value", [ROLE_BUFFER] = "buffer",   [ROLE_LOCAL] = "local",
        [ROLE_IMAGE] = "image", [ROLE_SAMPLER] = "sampler",
    };
    const struct value *value = &parameter->value;
    struct text bytes = {0};
    size_t size = value->count;
    if (value->kind == VALUE_DATA || value->kind == VALUE_IMAGE) {
        size = device_bytes(value);
        /* A structure passed by value is sent whole, even if it is written as a fill. */
        do
            value_pad(value, &bytes);
        while (parameter->role == ROLE_VALUE && bytes.length < size);
    }
    js *argument = launch_add_argument(launch, parameter->label,
                                       value->kind == VALUE_NULL ? "null" : kinds[parameter->role],
                                       size, bytes.data, bytes.length);
    text_free(&bytes);
    js_set(argument, "read", js_bool(parameter->read_back));
    if (parameter->role == ROLE_BUFFER && !quirk_of(&launch->device, QUIRK_REPORTS_ERRORS)) {
        js_set_uint(argument, "guard", guard_size(launch->device.entry));
        js_set_text(argument, "holds", contents_of(parameter));
    }
    if (parameter->role == ROLE_IMAGE)
        describe_image(argument, parameter);
    if (parameter->role == ROLE_SAMPLER) {
        js_set_uint(argument, "normalized", value->normalized);
        js_set_uint(argument, "addressing", value->addressing);
        js_set_uint(argument, "filter", value->filter);
    }
}

static void take_piece(struct launch *launch, size_t argument, size_t at, const char *bytes,
                       size_t length)
{
    (void)at;
    const struct execution *execution = launch->context;
    struct text *received = &execution->received[argument];
    /* Growing in steps would leave a second copy's worth of freed memory behind. */
    if (!received->length) {
        text_extend(received, (size_t)js_uint_or(launch_argument(launch, argument), "size", 0));
        text_truncate(received, 0);
    }
    text_add(received, bytes, length);
}

static void start(struct execution *execution, const struct run_plan *plan,
                  const struct runner *runner)
{
    struct launch *launch = &execution->launch;
    const struct run_options *options = plan->options;
    const struct result *built = runner->built;
    const struct range local = runner_local_size(plan, runner);
    launch_init(launch, plan->probe, runner->device, plan->kernel->name,
                js_share(built->launchable.program), built->launchable.bytes.data,
                built->launchable.bytes.length);
    launch->on_output = take_piece;
    launch->context = execution;
    execution->built = built;
    execution->received = xcalloc(plan->parameter_count, sizeof *execution->received);
    execution->outputs = xcalloc(plan->parameter_count, sizeof *execution->outputs);
    launch_set_range(launch, "global", plan->global.sizes, plan->global.axes);
    launch_set_range(launch, "local", local.sizes, local.axes);
    launch_set_range(launch, "offset", options->offset.sizes, options->offset.axes);
    js_set_uint(launch->job.order, "repeat",
                options->sweep && !options->repeat ? SWEEP_REPEATS : options->repeat);
    js_set(launch->entry, "defaults", js_from_list(&plan->defaults));
    js_set(launch->entry, "warnings", run_warnings(plan));

    const struct kernel *kernel = runner->kernel;
    struct text reason = {0};
    if (check_launch(plan, runner, &local, &reason)) {
        if (kernel->driver_name)
            js_set_text(launch->job.order, "kernel", kernel->driver_name);
        for (size_t i = 0; i < plan->parameter_count; i++)
            add_argument(launch, &plan->parameters[i]);
        launch_submit(launch);
    } else {
        launch_refuse(launch, reason.data);
    }
    text_free(&reason);
}

static const struct value *output_of(const struct execution *execution, const struct run_plan *plan,
                                     const struct parameter *parameter)
{
    const struct value *output = &execution->outputs[parameter - plan->parameters];
    return output->bytes.length ? output : NULL;
}

static void compare(struct execution *execution, const struct parameter *parameter,
                    const struct value *output, const struct value *wanted, const char *against,
                    struct tolerance tolerance)
{
    js *comparison =
        output && wanted
            ? value_compare(output, wanted,
                            output->type.width == 3 ? NULL : layout_for(parameter, wanted),
                            tolerance)
            : NULL;
    if (comparison)
        launch_note_mismatch(&execution->launch, parameter->label, against, comparison);
}

static void check_expectations(struct execution *execution, const struct run_plan *plan)
{
    simulator_judge(execution->launch.entry, &execution->launch.device, plan->batch->requests,
                    execution->built);
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        if (parameter->read_back &&
            execution->received[i].length == device_bytes(&parameter->value))
            execution->outputs[i] = value_from_device(&parameter->value, &execution->received[i]);
        const struct value *output = output_of(execution, plan, parameter);
        if (parameter->expectation && output) {
            report_add(execution->launch.entry, "expected", js_string(parameter->label));
            compare(execution, parameter, output, &parameter->expected, NULL,
                    plan->options->tolerance);
        }
    }
}

static bool has_results(const struct execution *execution)
{
    return has_word("ok wrong_result", js_text(execution->launch.entry, "status"));
}

/* A result that is known to be wrong must not condemn one that is as expected. */
static const struct execution *choose_reference(const struct execution *executions, size_t count)
{
    const struct execution *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (js_is(executions[i].launch.entry, "status", "ok"))
            return &executions[i];
        if (!first && has_results(&executions[i]))
            first = &executions[i];
    }
    return first;
}

static void compare_devices(struct execution *execution, const struct run_plan *plan,
                            const struct execution *reference)
{
    const char *other = id_of(reference->launch.device.entry);
    bool compared = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const struct value *output = output_of(execution, plan, parameter);
        const struct value *wanted = output_of(reference, plan, parameter);
        compare(execution, parameter, output, wanted, other, plan->options->tolerance);
        /* That an input came back unchanged says nothing of the results. */
        compared |= output && wanted && !parameter->read_only;
    }
    if (compared || js_find(js_get(execution->launch.entry, "mismatches"), "against", other))
        js_set_text(execution->launch.entry, "compared_with", other);
}

/* It takes the outputs away, so it comes last. */
static void report_prints(struct execution *execution, const struct run_plan *plan)
{
    js *entry = execution->launch.entry;
    js *texts = js_set(entry, "texts", js_object());
    js *widths = js_set(entry, "vector_widths", js_object());
    js *structures = js_set(entry, "structures", js_object());
    const struct list *keys = &plan->options->prints;
    /* A parameter may be asked for twice, by name and by index. */
    js **numbers = xcalloc(plan->parameter_count, sizeof(js *));
    for (size_t i = 0; i < keys->count; i++) {
        const struct value *output =
            output_of(execution, plan, run_plan_find(plan, keys->items[i]));
        js *text = output ? value_to_text(output) : NULL;
        if (text)
            js_set(texts, keys->items[i], text);
        if (output && output->type.width > 1)
            js_set_uint(widths, keys->items[i], output->type.width);
    }
    for (size_t i = 0; i < keys->count; i++) {
        const size_t index = (size_t)(run_plan_find(plan, keys->items[i]) - plan->parameters);
        if (execution->outputs[index].bytes.length)
            numbers[index] = value_into_js(&execution->outputs[index]);
        if (!numbers[index])
            continue;
        const struct parameter *parameter = &plan->parameters[index];
        js_set(js_get(entry, "outputs"), keys->items[i], js_share(numbers[index]));
        if (is_structure(parameter) && layout_for(parameter, &parameter->value))
            js_set(structures, keys->items[i],
                   numbers_as_structures(numbers[index], parameter->layout));
    }
    for (size_t i = 0; i < plan->parameter_count; i++)
        js_free(numbers[i]);
    free(numbers);
}

static void encode_saves(const struct execution *execution, const struct run_plan *plan,
                         struct text *saves)
{
    for (size_t i = 0; i < plan->options->saves.count; i++) {
        const char *option = plan->options->saves.items[i];
        const struct value *output = output_of(execution, plan, run_plan_find(plan, option));
        if (output)
            (saves_array(plan, option) ? npy_write : value_pad)(output, &saves[i]);
    }
}

static void execution_free(struct execution *execution, size_t parameter_count)
{
    for (size_t i = 0; i < parameter_count; i++) {
        text_free(&execution->received[i]);
        value_free(&execution->outputs[i]);
    }
    free(execution->received);
    free(execution->outputs);
    launch_free(&execution->launch);
}

/* The worker keeps the program, so it is built once. */
static void sweep(struct execution *kept, const struct run_plan *plan, const struct runner *runner)
{
    const struct sweep_sizes sizes = sweep_sizes(plan, runner);
    js *rows = js_array();
    for (size_t i = 0; i < sizes.count && !is_fault(kept->launch.entry); i++) {
        struct run_plan sized = *plan;
        sized.local = sizes.items[i];
        struct execution trial = {0};
        start(&trial, &sized, runner);
        pool_run(plan->probe->pool, ONE_JOB_IN_ALL);
        check_expectations(&trial, plan);
        js_push(rows, sweep_row(plan, trial.launch.entry));
        const bool preferred = sweep_prefers(plan, trial.launch.entry, kept->launch.entry);
        if (i)
            execution_free(preferred ? kept : &trial, plan->parameter_count);
        if (preferred)
            *kept = trial;
    }
    js_set(kept->launch.entry, "sweep", rows);
    free(sizes.items);
}

void run_execute(struct run_plan *plan, struct text *saves)
{
    struct probe *probe = plan->probe;
    const size_t count = plan->runner_count;
    /* Devices are compared on all that the kernel may write. */
    for (size_t i = 0; count > 1 && i < plan->parameter_count; i++) {
        struct parameter *parameter = &plan->parameters[i];
        parameter->read_back |=
            !parameter->read_only &&
            (parameter->role == ROLE_IMAGE ||
             (parameter->role == ROLE_BUFFER && parameter->value.kind == VALUE_DATA));
    }
    struct execution *executions = xcalloc(count, sizeof *executions);
    for (size_t i = 0; i < count; i++)
        (plan->options->sweep ? sweep : start)(&executions[i], plan, &plan->runners[i]);
    /* Devices that are timed take turns. */
    pool_run(probe->pool, plan->options->repeat ? ONE_JOB_IN_ALL : ONE_JOB_PER_TEAM);

    for (size_t i = 0; !plan->options->sweep && i < count; i++)
        check_expectations(&executions[i], plan);
    const struct execution *reference = choose_reference(executions, count);
    for (size_t i = 0; i < count; i++) {
        if (reference && reference != &executions[i] && has_results(&executions[i]))
            compare_devices(&executions[i], plan, reference);
        report_add(probe->report, "runs", js_share(executions[i].launch.entry));
    }
    if (reference)
        encode_saves(reference, plan, saves);
    for (size_t i = 0; i < count; i++) {
        report_prints(&executions[i], plan);
        execution_free(&executions[i], plan->parameter_count);
    }
    free(executions);
}
