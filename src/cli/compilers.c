/* Chooses what builds: the devices of -d, and the targets of --target. */
#include "cli/rounds.h"
#include "model/device.h"
#include "render/terminal/terminal.h"

static enum exit_status add_targets(struct invocation *invocation, struct targets *targets,
                                    struct text *error)
{
    const enum exit_status status =
        targets_resolve(targets, &invocation->probe, &invocation->options->targets, error);
    AUTO(map_free) struct map warned = {0};
    EACH (target, targets->items, status == STATUS_OK ? targets->count : 0) {
        if (target->entry.warning && map_add(&warned, target->entry.warning))
            put_warning("%s", target->entry.warning);
        offline_targets_add(invocation->report->targets, &target->entry);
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
    AUTO(map_free) struct map seen = {0};
    EACH (recipe, recipes->items, recipes->count) {
        EACH (flag, recipe->options.platform_flags.items, recipe->options.platform_flags.count) {
            AUTO_FREE char *name = xstrndup(*flag, strcspn(*flag, "="));
            if (map_add(&seen, name) && !is_anyones_name(name, compilers))
                put_warning(
                    "--options-on: '%s' matches no chosen device or target, so its options are "
                    "not used",
                    name);
        }
    }
}

/* A condition may ask for any property, and a watched manifest may come to have one. */
static enum query_level level_needed(const struct options *options, const struct recipes *recipes)
{
    for (size_t i = 0; i < recipes->count; i++)
        if (recipes->items[i].requirements.conditions.count)
            return LEVEL_FULL;
    return options->watch && options->manifests.count ? LEVEL_FULL : LEVEL_LIMITS;
}

bool choose_compilers(struct rounds *rounds, bool one_device)
{
    struct invocation *invocation = &rounds->invocation;
    struct compilers *compilers = &rounds->compilers;
    const struct options *options = invocation->options;
    AUTO(text_free) struct text error = {0};
    enum exit_status status = add_targets(invocation, &rounds->targets, &error);
    if (status == STATUS_OK && (options->selectors.count || !options->targets.count)) {
        if (!invocation_choose_devices(invocation, one_device,
                                       level_needed(options, &rounds->batch.recipes)))
            return false;
        compilers_add_devices(compilers, &invocation->probe, &invocation->selection.devices,
                              !rounds->wants.launch);
    }
    compilers_add_targets(compilers, &rounds->targets);
    if (status == STATUS_OK)
        status = check_outputs(options, compilers, &error);
    if (status != STATUS_OK) {
        complain("%s", text_view(&error));
        invocation_fail(invocation, status);
    }
    return status == STATUS_OK;
}
