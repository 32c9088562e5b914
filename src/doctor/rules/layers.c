/* Layers that break a driver, or that are not there. */
#include "doctor/rules/rules.h"

#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "os/file.h"

static const char *source_of(const js *layer)
{
    return js_text_or(layer, "file", "OPENCL_LAYERS");
}

/* A .lay file is set aside as an .icd file is. */
static void fix_file(const struct report *report, js *added, const char *file)
{
    js *registration = js_object();
    js_set_text(registration, "icd", file);
    fix_disable(report, added, registration);
    js_free(registration);
}

static void fix_keep_layers(const struct report *report, js *added, const struct list *kept)
{
    char *joined = list_join(kept, ":");
    if (kept->count)
        fix_export(report, added, "OPENCL_LAYERS", joined);
    else
        fix_with(added, "unset OPENCL_LAYERS");
    free(joined);
}

static void fix_keep_sound_layers(const struct report *report, js *added)
{
    struct list kept = {0};
    JS_EACH (layer, host_fact(report, "layers"))
        if (!js_text(layer, "file") && js_has(layer, "broken") && !js_flag(layer, "broken"))
            list_add(&kept, js_text_or(layer, "library", ""));
    fix_keep_layers(report, added, &kept);
    list_free(&kept);
}

static void fix_keep_present_layers(const struct report *report, js *added)
{
    struct list named = {0};
    struct list kept = {0};
    list_split(&named, host_variable(report, "OPENCL_LAYERS"), ":");
    for (size_t i = 0; i < named.count; i++)
        if (!js_has_string(host_fact(report, "missing_layers"), named.items[i]))
            list_add(&kept, named.items[i]);
    fix_keep_layers(report, added, &kept);
    list_free(&kept);
    list_free(&named);
}

static js *add_breakage(struct report *report, const char *subject, const char *culprit,
                        const js *driver)
{
    js *added = finding(report, "layer-broken", "error", subject,
                        "%s breaks %s, which works without layers; these results are without them",
                        culprit, driver_label(driver));
    js_set(added, "evidence", js_format("with layers it %s", js_text(driver, "with_layers")));
    return added;
}

static void blame_layer(struct report *report, const js *layer, const js *driver)
{
    char *culprit = js_text(layer, "library")
                        ? xformat("the layer %s in %s", js_text(layer, "library"), source_of(layer))
                        : xstrdup(source_of(layer));
    js *added = add_breakage(report, source_of(layer), culprit, driver);
    if (js_text(layer, "file"))
        fix_file(report, added, js_text(layer, "file"));
    else
        fix_keep_sound_layers(report, added);
    free(culprit);
}

static void blame_all_layers(struct report *report, const js *layers, const js *driver)
{
    const bool has_files = js_text(js_at(layers, 0), "file");
    const bool has_variable = !js_text(js_at(layers, js_count(layers) - 1), "file");
    const char *place =
        has_files ? js_as_text(host_fact(report, "layer_directory")) : "OPENCL_LAYERS";
    char *culprit =
        xformat("a layer in %s%s", place, has_files && has_variable ? " or OPENCL_LAYERS" : "");
    js *added = add_breakage(report, place, culprit, driver);
    advise(added, "This turns all layers off.");
    fix_with(added, "%s%s%s", has_variable ? "unset OPENCL_LAYERS" : "",
             has_files && has_variable ? " && " : "",
             has_files ? "export OPENCL_LAYER_PATH=/dev/null" : "");
    free(culprit);
}

void rules_for_layers(struct report *report)
{
    const js *layers = host_fact(report, "layers");
    const js *victim = NULL;
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (!victim && js_text(driver, "with_layers"))
            victim = driver;
    if (!victim)
        return;
    bool named = false;
    JS_EACH (layer, layers) {
        if (js_count(layers) == 1 || js_flag(layer, "broken")) {
            blame_layer(report, layer, victim);
            named = true;
        }
    }
    if (!named)
        blame_all_layers(report, layers, victim);
}

static js *add_missing(struct report *report, const char *subject, const char *library)
{
    return finding(report, "layer-broken", "warning", subject,
                   "the layer %s does not exist, and loaders skip it silently", library);
}

void rules_for_missing_layers(struct report *report)
{
    JS_EACH (layer, host_fact(report, "layers")) {
        const char *file = js_text(layer, "file");
        const char *library = js_text(layer, "library");
        if (!file || !starts_with(library, "/") || path_exists(library))
            continue;
        js *added = add_missing(report, file, library);
        js_set(added, "evidence", js_format("%s names it", file));
        fix_file(report, added, file);
    }
    JS_EACH (layer, host_fact(report, "missing_layers")) {
        js *added = add_missing(report, "OPENCL_LAYERS", js_as_text(layer));
        js_set(added, "evidence",
               js_format("OPENCL_LAYERS=%s", host_variable(report, "OPENCL_LAYERS")));
        fix_keep_present_layers(report, added);
    }
}
