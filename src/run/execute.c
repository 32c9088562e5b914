#include "run/execute.h"

#include "run/attempts.h"
#include "run/defaults.h"
#include "run/parameter.h"
#include "run/saves.h"
#include "run/types/types.h"
#include "run/unwritten.h"
#include "run/values/npy.h"

static const struct value *output_of(const struct trial *trial, const struct run_plan *plan,
                                     const struct parameter *parameter)
{
    return trial_output(trial, (size_t)(parameter - plan->parameters));
}

static bool has_results(const struct trial *trial)
{
    return has_word("ok wrong_result", js_text(trial->launch.entry, "status"));
}

/* A result that is known to be wrong must not condemn one that is as expected. */
static const struct trial *choose_reference(const struct trial *trials, size_t count)
{
    const struct trial *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (js_is(trials[i].launch.entry, "status", "ok"))
            return &trials[i];
        if (!first && has_results(&trials[i]))
            first = &trials[i];
    }
    return first;
}

static void compare_devices(struct trial *trial, const struct run_plan *plan,
                            const struct trial *reference)
{
    const char *other = id_of(reference->launch.device.entry);
    bool compared = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const struct value *output = output_of(trial, plan, parameter);
        const struct value *wanted = output_of(reference, plan, parameter);
        trial_compare(trial, plan, i, wanted, other);
        /* That an input came back unchanged says nothing of the results. */
        compared |= output && wanted && !parameter->read_only;
    }
    if (compared || js_find(js_get(trial->launch.entry, "mismatches"), "against", other))
        js_set_text(trial->launch.entry, "compared_with", other);
}

/* It takes the outputs away, so it comes last. */
static void report_prints(struct trial *trial, const struct run_plan *plan)
{
    js *entry = trial->launch.entry;
    js *texts = js_set(entry, "texts", js_object());
    js *widths = js_set(entry, "vector_widths", js_object());
    js *structures = js_set(entry, "structures", js_object());
    const struct list *keys = &plan->options->prints;
    /* A parameter may be asked for twice, by name and by index. */
    js **numbers = xcalloc(plan->parameter_count, sizeof(js *));
    for (size_t i = 0; i < keys->count; i++) {
        const struct value *output = output_of(trial, plan, run_plan_find(plan, keys->items[i]));
        js *text = output ? value_to_text(output) : NULL;
        if (text)
            js_set(texts, keys->items[i], text);
        if (output && output->type.width > 1)
            js_set_uint(widths, keys->items[i], output->type.width);
    }
    for (size_t i = 0; i < keys->count; i++) {
        const size_t index = (size_t)(run_plan_find(plan, keys->items[i]) - plan->parameters);
        if (trial->outputs[index].bytes.length)
            numbers[index] = value_into_js(&trial->outputs[index]);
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

static void encode_saves(const struct trial *trial, const struct run_plan *plan, struct text *saves)
{
    for (size_t i = 0; i < plan->options->saves.count; i++) {
        const char *option = plan->options->saves.items[i];
        const struct value *output = output_of(trial, plan, run_plan_find(plan, option));
        if (output)
            (saves_array(plan, option) ? npy_write : value_pad)(output, &saves[i]);
    }
}

void run_execute(struct run_plan *plan, struct text *saves)
{
    const size_t count = plan->runner_count;
    /* Devices are compared on all that the kernel may write, and so are a sweep's sizes. */
    for (size_t i = 0; (count > 1 || plan->options->sweep) && i < plan->parameter_count; i++)
        plan->parameters[i].read_back |= is_writable_data(&plan->parameters[i]);
    struct trial *trials = xcalloc(count, sizeof *trials);
    attempts_run(plan, trials);

    const struct trial *reference = choose_reference(trials, count);
    for (size_t i = 0; i < count; i++) {
        struct trial *trial = &trials[i];
        if (reference && reference != trial && has_results(trial))
            compare_devices(trial, plan, reference);
        if (has_results(trial))
            unwritten_report(trial, plan);
        js_set(trial->launch.entry, "defaults", defaults_as_options(plan));
        launch_blame_driver(&trial->launch);
        report_add(plan->probe->report->json, "runs", js_share(trial->launch.entry));
    }
    if (reference)
        encode_saves(reference, plan, saves);
    for (size_t i = 0; i < count; i++) {
        report_prints(&trials[i], plan);
        trial_free(&trials[i]);
    }
    free(trials);
    runs_from_json(plan->probe->report);
}
