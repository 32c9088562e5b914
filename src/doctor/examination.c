#include "doctor/examination.h"

#include "doctor/cxx_trial.h"
#include "doctor/facts.h"
#include "doctor/linux/inventory.h"
#include "doctor/trials.h"
#include "model/run.h"
#include "os/scratch.h"
#include "run/launch.h"
#include "run/smoke/smoke.h"

static void smoke_selected(struct probe *probe, const struct list *selectors)
{
    struct devices devices = report_devices(probe->report);
    size_t kept = 0;
    for (size_t i = 0; i < devices.count; i++) {
        const bool wanted = selectors_want(selectors, &devices.items[i]) &&
                            !has_other_byte_order(devices.items[i].entry);
        /* A driver that has hung already would only keep the user waiting again. */
        if (wanted && !js_is(devices.items[i].driver, "status", "timed_out"))
            devices.items[kept++] = devices.items[i];
    }
    devices.count = kept;
    smoke_as_loaded(probe, &devices, 0);
    free(devices.items);
}

/* Ours is elsewhere if not even a directory could be made in the usual one. */
static const char *full_directory(void)
{
    const char *usual = usual_temporary_directory();
    if (directory_lacks_room(scratch_parent(), COMPILER_ROOM_MIB))
        return scratch_parent();
    return !equal(usual, scratch_parent()) && directory_lacks_room(usual, COMPILER_ROOM_MIB) ? usual
                                                                                             : NULL;
}

static void try_drivers(struct probe *probe, const struct list *selectors)
{
    js *host = js_get(probe->report->json, "host");
    const char *full = full_directory();
    js_set_text(host, "full_directory", full);
    /* These trials write .icd files. */
    if (!equal(full, scratch_parent()))
        probe_together(probe);
    struct selection all = select_all(probe->report);
    probe_query(probe, &all, LEVEL_FULL, false);
    selection_free(&all);
    smoke_selected(probe, selectors);
    note_cxx_runtimes(probe);
    probe_unload(probe);
}

static void examine(struct probe *probe, const struct list *selectors)
{
    js *host = js_get(probe->report->json, "host");
    inventory_hardware(host, probe->settings.root);
    inventory_software(host, probe->settings.root);
    if (loader_works(js_get(host, "loader")))
        try_drivers(probe, selectors);
    inventory_needs(probe->report, probe->settings.root);
}

static js *same_driver(const struct report *report, const js *driver)
{
    JS_EACH (other, js_get(report->json, "drivers"))
        if (js_equal(js_get(other, "icd"), js_get(driver, "icd")) &&
            js_equal(js_get(other, "library"), js_get(driver, "library")))
            return other;
    return NULL;
}

/* What went wrong with one of the report's drivers, or NULL. The caller frees it. */
static char *trouble_of(const struct report *report, const js *driver)
{
    struct text trouble = {0};
    if (js_text(driver, "with_layers"))
        text_put(&trouble, js_text(driver, "with_layers"));
    else if (is_fault(driver))
        describe_fault(&trouble, driver);
    JS_EACH (run, js_get(report->json, "runs")) {
        if (!trouble.length && !js_is(run, "status", "ok") &&
            report_device(report, js_text(run, "device")).driver == driver) {
            text_put(&trouble, "did not compute: ");
            describe_run_failure(&trouble, run);
        }
    }
    return trouble.data;
}

static bool has_trouble(const struct report *report, const js *driver)
{
    char *trouble = trouble_of(report, driver);
    const bool found = trouble != NULL;
    free(trouble);
    return found;
}

/* A driver that had trouble in listing its devices has been tried without layers already. */
static bool has_late_trouble(const struct probe *probe)
{
    for (size_t i = 0; i < probe->driver_count; i++) {
        const struct driver *driver = probe->drivers[i];
        if (js_count(driver->platforms) && !js_has(driver->entry, "with_layers") &&
            has_trouble(probe->report, driver->entry))
            return true;
    }
    return false;
}

static void examine_again(struct probe *again, const struct probe *first,
                          const struct list *selectors, enum layer_policy layers, size_t layer)
{
    struct probe_settings settings = first->settings;
    settings.layers = layers;
    settings.layer = layer;
    probe_open(again, js_text(first->report->json, "command"), &settings);
    examine(again, selectors);
}

static void discard(struct probe *probe)
{
    probe_close(probe);
    report_free(probe->report);
}

/* Replaces the probe with one without layers, if some driver does better in that. */
static void try_without_layers(struct probe *probe, const struct list *selectors)
{
    struct probe bare;
    examine_again(&bare, probe, selectors, LAYERS_NONE, 0);
    JS_EACH (driver, js_get(bare.report->json, "drivers")) {
        char *trouble = trouble_of(probe->report, same_driver(probe->report, driver));
        if (trouble && !has_trouble(bare.report, driver))
            js_set_text(driver, "with_layers", trouble);
        free(trouble);
    }
    if (layers_are_broken(&bare)) {
        discard(probe);
        *probe = bare;
    } else {
        discard(&bare);
    }
}

static void find_guilty_layers(const struct probe *probe, const struct list *selectors)
{
    JS_EACH (layer, host_fact(probe->report, "layers")) {
        struct probe alone;
        bool broken = false;
        examine_again(&alone, probe, selectors, LAYERS_ONE, layer_index);
        JS_EACH (driver, js_get(probe->report->json, "drivers"))
            broken |= js_has(driver, "with_layers") &&
                      has_trouble(alone.report, same_driver(alone.report, driver));
        js_set(layer, "broken", js_bool(broken));
        discard(&alone);
    }
}

void examine_machine(struct probe *probe, const struct list *selectors)
{
    const size_t layer_count = js_count(host_fact(probe->report, "layers"));
    examine(probe, selectors);
    if (layer_count && has_late_trouble(probe))
        try_without_layers(probe, selectors);
    if (layer_count > 1 && layers_are_broken(probe))
        find_guilty_layers(probe, selectors);
    if (!probe->driver_count)
        return;
    probe_compute_together(probe);
    try_in_cxx_programs(probe);
}
