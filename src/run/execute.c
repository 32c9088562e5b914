#include "run/execute.h"

#include "run/plan/defaults.h"
#include "run/plan/parameter.h"
#include "run/plan/saves.h"
#include "run/retries.h"
#include "run/types/types.h"
#include "run/unwritten.h"
#include "run/values/npy.h"

static const struct value *output_of(const struct attempt *attempt, const struct run_plan *plan,
                                     const struct parameter *parameter)
{
    return attempt_output(attempt, (size_t)(parameter - plan->parameters));
}

static bool has_results(const struct attempt *attempt)
{
    return has_word("ok wrong_result", js_text(attempt->launch.entry, "status"));
}

/* A result that is known to be wrong must not condemn one that is as expected. */
static const struct attempt *choose_reference(const struct attempt *attempts, size_t count)
{
    const struct attempt *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (js_is(attempts[i].launch.entry, "status", "ok"))
            return &attempts[i];
        if (!first && has_results(&attempts[i]))
            first = &attempts[i];
    }
    return first;
}

static void compare_devices(struct attempt *attempt, const struct run_plan *plan,
                            const struct attempt *reference)
{
    const char *other = id_of(reference->launch.device.entry);
    bool compared = false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const struct parameter *parameter = &plan->parameters[i];
        const struct value *output = output_of(attempt, plan, parameter);
        const struct value *wanted = output_of(reference, plan, parameter);
        attempt_compare(attempt, plan, i, wanted, other);
        /* That an input came back unchanged says nothing of the results. */
        compared |= output && wanted && !parameter->read_only;
    }
    if (compared || js_find(js_get(attempt->launch.entry, "mismatches"), "against", other))
        js_set_text(attempt->launch.entry, "compared_with", other);
}

/* It takes the outputs away, so it comes last. */
static void report_prints(struct attempt *attempt, const struct run_plan *plan)
{
    js *entry = attempt->launch.entry;
    js *texts = js_set(entry, "texts", js_object());
    js *widths = js_set(entry, "vector_widths", js_object());
    js *structures = js_set(entry, "structures", js_object());
    const struct list *keys = &plan->options->prints;
    /* A parameter may be asked for twice, by name and by index. */
    js **numbers = xcalloc(plan->parameter_count, sizeof(js *));
    for (size_t i = 0; i < keys->count; i++) {
        const struct value *output = output_of(attempt, plan, run_plan_find(plan, keys->items[i]));
        js *text = output ? value_to_text(output) : NULL;
        if (text)
            js_set(texts, keys->items[i], text);
        if (output && output->type.width > 1)
            js_set_uint(widths, keys->items[i], output->type.width);
    }
    for (size_t i = 0; i < keys->count; i++) {
        const size_t index = (size_t)(run_plan_find(plan, keys->items[i]) - plan->parameters);
        if (attempt->outputs[index].bytes.length)
            numbers[index] = value_into_js(&attempt->outputs[index]);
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

static void encode_saves(const struct attempt *attempt, const struct run_plan *plan,
                         struct text *saves)
{
    for (size_t i = 0; i < plan->options->saves.count; i++) {
        const char *option = plan->options->saves.items[i];
        const struct value *output = output_of(attempt, plan, run_plan_find(plan, option));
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
    struct attempt *attempts = xcalloc(count, sizeof *attempts);
    attempts_run(plan, attempts);

    const struct attempt *reference = choose_reference(attempts, count);
    for (size_t i = 0; i < count; i++) {
        struct attempt *attempt = &attempts[i];
        if (reference && reference != attempt && has_results(attempt))
            compare_devices(attempt, plan, reference);
        if (has_results(attempt))
            unwritten_report(attempt, plan);
        js_set(attempt->launch.entry, "defaults", defaults_as_options(plan));
        launch_blame_driver(&attempt->launch);
        report_add(plan->probe->report->json, "runs", js_share(attempt->launch.entry));
    }
    if (reference)
        encode_saves(reference, plan, saves);
    for (size_t i = 0; i < count; i++) {
        report_prints(&attempts[i], plan);
        attempt_free(&attempts[i]);
    }
    free(attempts);
    runs_from_json(plan->probe->report);
}
