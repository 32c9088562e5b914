/* Layers that break a driver, or that are not there. */
#include "doctor/rules/rules.h"

#include "os/file.h"

static const char *source_of(const struct layer *layer)
{
    return string_or(layer->file, "OPENCL_LAYERS");
}

/* A layer that has not been tried alone is not known to be sound. */
static void fix_keep_sound_layers(const struct report *report, struct finding *added)
{
    AUTO(list_free) struct list dropped = {0};
    EACH (layer, report->host.layers, report->host.layer_count)
        if (!layer->file && layer->broken != ANSWER_NO)
            list_add(&dropped, layer->library);
    fix_drop_paths(report, added, "OPENCL_LAYERS", &dropped);
}

static struct finding *add_breakage(struct report *report, const char *subject, const char *culprit,
                                    const struct driver *driver)
{
    struct finding *added =
        finding_add(report, CODE_LAYER_BROKEN, SEVERITY_ERROR, subject,
                    "%s breaks %s, which works without layers; these results are without them",
                    culprit, driver_label(driver));
    added->evidence = xformat("with layers it %s", driver->with_layers);
    return added;
}

static void blame_layer(struct report *report, const struct layer *layer,
                        const struct driver *driver)
{
    AUTO_FREE char *culprit = layer->library
                                  ? xformat("the layer %s in %s", layer->library, source_of(layer))
                                  : xstrdup(source_of(layer));
    struct finding *added = add_breakage(report, source_of(layer), culprit, driver);
    if (layer->file)
        fix_set_aside(report, added, layer->file);
    else
        fix_keep_sound_layers(report, added);
}

static void blame_all_layers(struct report *report, const struct driver *driver)
{
    const struct host *host = &report->host;
    const bool has_files = host->layers[0].file;
    const bool has_variable = !host->layers[host->layer_count - 1].file;
    const char *place = has_files ? host->layer_directory : "OPENCL_LAYERS";
    AUTO_FREE char *culprit =
        xformat("a layer in %s%s", place, has_files && has_variable ? " or OPENCL_LAYERS" : "");
    struct finding *added = add_breakage(report, place, culprit, driver);
    advise(added, "This turns all layers off.");
    fix_with(added, "%s%s%s", has_variable ? "unset OPENCL_LAYERS" : "",
             has_files && has_variable ? " && " : "",
             has_files ? "export OPENCL_LAYER_PATH=/dev/null" : "");
}

void rules_for_layers(struct report *report)
{
    const struct driver *victim = first_layers_victim(report);
    if (!victim)
        return;
    bool named = false;
    EACH (layer, report->host.layers, report->host.layer_count) {
        if (report->host.layer_count == 1 || layer->broken == ANSWER_YES) {
            blame_layer(report, layer, victim);
            named = true;
        }
    }
    if (!named)
        blame_all_layers(report, victim);
}

static struct finding *add_missing(struct report *report, const char *subject, const char *library)
{
    return finding_add(report, CODE_LAYER_BROKEN, SEVERITY_WARNING, subject,
                       "the layer %s does not exist, and loaders skip it silently", library);
}

void rules_for_missing_layers(struct report *report)
{
    EACH (layer, report->host.layers, report->host.layer_count) {
        if (!layer->file || !path_is_absolute(layer->library) || path_exists(layer->library))
            continue;
        struct finding *added = add_missing(report, layer->file, layer->library);
        added->evidence = xformat("%s names it", layer->file);
        fix_set_aside(report, added, layer->file);
    }
    const struct list *missing = &report->host.missing_layers;
    EACH (library, missing->items, missing->count) {
        struct finding *added = add_missing(report, "OPENCL_LAYERS", *library);
        added->evidence = xformat("OPENCL_LAYERS=%s", host_variable(report, "OPENCL_LAYERS"));
        fix_drop_paths(report, added, "OPENCL_LAYERS", missing);
    }
}
