#include "cli/commands.h"

#include "cli/invocation.h"
#include "device/condition.h"
#include "render/device/property.h"
#include "render/terminal/terminal.h"

static void explain(const struct device *device, const struct condition *condition,
                    const js *actual)
{
    struct text text = {0};
    if (!actual)
        text_put(&text, "it is not reported");
    else if (condition->kind == NEEDS_EXTENSION || condition->kind == NEEDS_CAPABILITY)
        text_put(&text, "the device lacks it");
    else
        text_put(&text, "it is ");
    if (actual && condition->kind != NEEDS_EXTENSION && condition->kind != NEEDS_CAPABILITY)
        describe_readable(&text, condition->query, actual);
    /* A rounded size could seem to meet the condition. */
    if (actual && condition->query && condition->query->unit == UNIT_BYTES)
        text_format(&text, " (%s)", js_serialise(actual, NULL));
    put_line(ERR, PLAIN, "%s (%s) fails %s: %s", id_of(device->entry), name_of(device->entry),
             condition->text, text_view(&text));
    text_free(&text);
}

static bool judge(const struct invocation *invocation, const struct device *device,
                  const struct condition *conditions)
{
    const struct options *options = invocation->options;
    js *verdict = report_add(invocation->report->json, "requirements", js_object());
    js_set_text(verdict, "device", id_of(device->entry));
    js *failed = js_set(verdict, "failed", js_array());
    for (size_t i = 0; i < options->operands.count; i++) {
        js *actual = NULL;
        if (!condition_holds(&conditions[i], device, &actual)) {
            js *failure = js_push(failed, js_object());
            js_set_text(failure, "condition", conditions[i].text);
            js_set(failure, "actual", js_share(actual));
        }
        js_free(actual);
    }
    js_set(verdict, "met", js_bool(!js_count(failed)));
    return !js_count(failed);
}

static void render(const struct invocation *invocation, const struct condition *conditions,
                   bool satisfied)
{
    const struct options *options = invocation->options;
    JS_EACH (verdict, js_get(invocation->report->json, "requirements")) {
        const struct device device = report_device(invocation->report, js_text(verdict, "device"));
        if (js_flag(verdict, "met") && !options->quiet)
            put_line(OUT, PLAIN, "%s", id_of(device.entry));
        for (size_t i = 0; i < options->operands.count && !(options->quiet && satisfied); i++) {
            const js *failure = js_find(js_get(verdict, "failed"), "condition", conditions[i].text);
            if (failure)
                explain(&device, &conditions[i], js_get(failure, "actual"));
        }
    }
}

static bool check_spellings(const struct invocation *invocation, const struct condition *conditions)
{
    struct text error = {0};
    bool good = true;
    for (size_t i = 0; good && i < invocation->options->operands.count; i++)
        good = condition_check_spelling(&conditions[i], &invocation->selection.devices, &error);
    if (!good)
        complain("%s", text_view(&error));
    text_free(&error);
    return good;
}

static enum exit_status check_devices(const struct options *options,
                                      const struct condition *conditions)
{
    struct invocation invocation;
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return STATUS_USAGE;
    js_set(invocation.report->json, "requirements", js_array());
    if (js_flag(invocation.report->json, "partial")) {
        complain(PARTIAL_REPORT, options->from);
        invocation_fail(&invocation, STATUS_USAGE);
    } else if (!invocation_choose_devices(&invocation, false, LEVEL_FULL)) {
        return invocation_finish(&invocation);
    } else if (!check_spellings(&invocation, conditions)) {
        invocation_fail(&invocation, STATUS_USAGE);
    } else {
        const struct devices devices = invocation.selection.devices;
        size_t qualified = 0;
        for (size_t i = 0; i < devices.count; i++)
            qualified += judge(&invocation, &devices.items[i], conditions);
        const bool satisfied = options->all ? qualified == devices.count : qualified > 0;
        invocation_fail(&invocation, satisfied ? STATUS_OK : STATUS_FAILED);
        if (!options->json)
            render(&invocation, conditions, satisfied);
    }
    return invocation_finish(&invocation);
}

enum exit_status command_require(const struct options *options)
{
    struct condition *conditions = xcalloc(options->operands.count, sizeof *conditions);
    bool understood = true;
    for (size_t i = 0; understood && i < options->operands.count; i++) {
        struct text error = {0};
        understood = condition_parse(&conditions[i], options->operands.items[i], &error);
        if (!understood)
            complain("condition '%s': %s", options->operands.items[i], text_view(&error));
        text_free(&error);
    }
    const enum exit_status status = understood ? check_devices(options, conditions) : STATUS_USAGE;
    for (size_t i = 0; i < options->operands.count; i++)
        condition_free(&conditions[i]);
    free(conditions);
    return status;
}
