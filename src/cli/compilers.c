#include "cli/compilers.h"

#include "compile/targets/families.h"
#include "model/device.h"
#include "render/terminal/terminal.h"

static enum exit_status add_targets(struct invocation *invocation, struct targets *targets,
                                    struct text *error)
{
    const enum exit_status status =
        targets_resolve(targets, &invocation->probe, &invocation->options->targets, error);
    for (size_t i = 0; status == STATUS_OK && i < targets->count; i++) {
        const char *warning = js_text(targets->items[i].summary, "warning");
        if (warning && !js_find(js_get(invocation->report->json, "targets"), "warning", warning))
            put_warning("%s", warning);
        report_add(invocation->report->json, "targets", js_share(targets->items[i].summary));
    }
    return status;
}

static enum exit_status check_outputs(const struct options *options,
                                      const struct compilers *compilers, struct text *error)
{
    const char *option = options->output            ? "-o"
                         : options->assembly        ? "--asm"
                         : options->run.saves.count ? "--save"
                                                    : NULL;
    const struct compiler *only = compilers->items;
    if (option && compilers->count > 1)
        fail(error,
             options->targets.count ? "%s needs one device or target, and there are several"
                                    : "%s needs one device; choose it with -d",
             option);
    else if (options->output && !only->abilities.gives_binary)
        fail(error, "-o: %s checks only the language, and makes no binary",
             id_of(only->device.entry));
    else if (options->assembly && only->abilities.lacks_assembly)
        fail(error, "--asm: %s", only->abilities.lacks_assembly);
    return error->length ? STATUS_USAGE : STATUS_OK;
}

static bool is_anyones_name(const char *name, const struct compilers *compilers)
{
    for (size_t i = 0; i < compilers->count; i++)
        if (device_answers_to(&compilers->items[i].device, name))
            return true;
    return false;
}

void warn_of_unused_options(const struct recipes *recipes, const struct compilers *compilers)
{
    struct list names = {0};
    for (size_t r = 0; r < recipes->count; r++) {
        const struct list *flags = &recipes->items[r].options.platform_flags;
        for (size_t i = 0; i < flags->count; i++) {
            char *name = xstrndup(flags->items[i], strcspn(flags->items[i], "="));
            list_add_once(&names, name);
            free(name);
        }
    }
    for (size_t i = 0; i < names.count; i++)
        if (!is_anyones_name(names.items[i], compilers))
            put_warning("--options-on: '%s' matches no chosen device or target, so its options are "
                        "not used",
                        names.items[i]);
    list_free(&names);
}

bool choose_compilers(struct invocation *invocation, const struct compiler_choice *choice,
                      struct targets *targets, struct compilers *compilers)
{
    const struct options *options = invocation->options;
    struct text error = {0};
    enum exit_status status = add_targets(invocation, targets, &error);
    if (status == STATUS_OK && (options->selectors.count || !options->targets.count)) {
        if (!invocation_choose_devices(invocation, choice->one_device, choice->level))
            return false;
        compilers_add_devices(compilers, &invocation->probe, &invocation->selection.devices,
                              choice->merge_identical);
    }
    compilers_add_targets(compilers, targets);
    if (status == STATUS_OK)
        status = check_outputs(options, compilers, &error);
    if (status != STATUS_OK) {
        complain("%s", text_view(&error));
        invocation_fail(invocation, status);
    }
    text_free(&error);
    return status == STATUS_OK;
}
